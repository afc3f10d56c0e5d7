import { isIP } from 'node:net';
import {
  type Acl,
  type Client,
  ClientError,
  ensurePath,
  hasCode,
  hex,
  isConnectionError,
  type Stat,
} from '@quorate/client';
import { encodeInstance, instancePath, type InstanceRecord, isPort, servicePath } from './layout/instances';
import { assertValid, nameProblem, SERVICES_ROOT } from './layout/names';
import { asError, type ErrorHandler } from './listeners';

export interface RegisterOptions {
  service: string;
  port: number;
  /** Where others reach it. Default: this machine's address on the way to the ensemble. */
  address?: string;
  /** Default: a random UUID. A fixed id takes over the entry of an earlier process at once. */
  id?: string;
  /** Whether the port speaks TLS. */
  secure?: boolean;
  metadata?: Readonly<Record<string, string>>;
  /** For the znodes that it creates. Default: open, as with Curator. */
  acl?: readonly Acl[];
}

const RETRY_MS = 2000;

/** Throws a TypeError for the first option that is wrong. The port is checked only if it is there. */
export function checkRegisterOptions({ service, id, port, address, metadata = {} }: Partial<RegisterOptions>): void {
  assertValid('service name', service, nameProblem(service ?? ''));
  if (id !== undefined) assertValid('instance id', id, nameProblem(id));
  if (port !== undefined) assertValid('port', port, isPort(port) ? null : 'it must be a number from 1 to 65535');
  if (address !== undefined) assertValid('address', address, addressProblem(address));
  for (const [key, value] of Object.entries(metadata)) {
    assertValid(`metadata value for "${key}"`, value, typeof value === 'string' ? null : 'it must be a string');
  }
}

function addressProblem(address: string): string | null {
  if (address === '0.0.0.0' || address === '::') return 'others cannot connect to a wildcard; leave it out';
  const isHost = isIP(address) !== 0 || /^[^\s/:[\]]+$/.test(address);
  return isHost ? null : 'it must be a host name or an IP address, without a scheme or a port';
}

/**
 * Keeps one instance listed until it is deregistered. Whatever happens, one serial loop compares the znode with
 * what is wanted now, so that a reconnect cannot bring back an older state.
 */
export class Registration {
  private readonly path: string;
  private phase: 'starting' | 'registered' | 'leaving' | 'gone' = 'starting';
  /** Whether the znode may lack the latest metadata. */
  private outdated = false;
  /** The sessions in which it has tried to create the znode. */
  private readonly ownSessions = new Set<bigint | null>();
  private queue: Promise<unknown> = Promise.resolve();
  private retry: { cancel(): void } | undefined;
  private lastProblem = '';
  private readonly unsubscribe: () => void;

  /** @internal */
  constructor(
    private readonly client: Client,
    private record: InstanceRecord,
    private readonly acl: readonly Acl[] | undefined,
    private readonly onError: ErrorHandler,
    private readonly onGone: () => void,
  ) {
    this.path = instancePath(record.service, record.id);
    this.unsubscribe = client.onStateChange((state) => {
      if (state === 'connected') this.repair();
      if (state === 'closed') this.finish();
    });
  }

  /** What it publishes. */
  get instance(): InstanceRecord {
    return this.record;
  }

  /** @internal */
  async start(): Promise<void> {
    try {
      await this.reconcile();
    } catch (error) {
      // A create whose outcome is unknown must not leave an entry behind.
      if (this.ownSessions.size > 0 && isConnectionError(error)) this.leaveInBackground();
      else this.finish();
      throw error;
    }
  }

  /** Replaces the metadata. If that fails for want of a connection, it is published after the reconnect. */
  async setMetadata(metadata: Readonly<Record<string, string>>): Promise<void> {
    checkRegisterOptions({ ...this.record, metadata });
    if (this.phase !== 'registered') throw new Error(`${this.path} has been deregistered`);
    this.record = { ...this.record, metadata: { ...metadata } };
    this.outdated = true;
    await this.reconcile();
  }

  /** Removes the instance. In an outage it resolves once the session is lost, which removes the instance too. */
  async deregister(): Promise<void> {
    if (this.phase === 'gone') return;
    this.phase = 'leaving';
    if (this.client.sessionId === null) return;
    try {
      await this.reconcile();
    } catch (error) {
      if (!isConnectionError(error) && !hasCode(error, 'Closed')) throw error;
    }
  }

  private leaveInBackground(): void {
    this.phase = 'leaving';
    this.repair();
  }

  private finish(): void {
    if (this.phase === 'gone') return;
    this.phase = 'gone';
    this.retry?.cancel();
    this.unsubscribe();
    this.onGone();
  }

  private readonly repair = (): void => {
    this.retry?.cancel();
    this.reconcile().then(
      () => (this.lastProblem = ''),
      (thrown) => {
        // The next connection brings another attempt.
        if (this.phase === 'gone' || isConnectionError(thrown) || hasCode(thrown, 'Closed')) return;
        const error = asError(thrown);
        if (error.message !== this.lastProblem) this.onError(error);
        this.lastProblem = error.message;
        this.retry?.cancel();
        this.retry = this.client.host.clock.after(RETRY_MS, this.repair);
      },
    );
  };

  private reconcile(): Promise<void> {
    const done = this.queue.then(() => this.converge());
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async converge(): Promise<void> {
    while (this.phase !== 'gone') {
      try {
        const stat = await this.client.exists(this.path, { watch: this.repair });
        if (this.phase === 'leaving') await this.remove(stat);
        else await this.publish(stat);
        return;
      } catch (error) {
        // Only a chroot can be a missing "/". Any other missing znode was deleted meanwhile, and is made again.
        const raced = hasCode(error, 'NodeExists', 'BadVersion', 'NoNode') && error.path !== '/';
        const mayResume = hasCode(error, 'ConnectionLoss') && this.client.sessionId !== null;
        if (!raced && !mayResume) throw this.explained(error);
      }
    }
  }

  private async remove(stat: Stat | null): Promise<void> {
    if (stat !== null && this.ownSessions.has(stat.ephemeralOwner)) {
      await this.client.delete(this.path, { version: stat.version });
    }
    this.finish();
  }

  private async publish(stat: Stat | null): Promise<void> {
    const { client, path, record, acl } = this;
    const data = encodeInstance(record);
    const create = { type: 'create', path, data, ephemeral: true, acl } as const;
    if (stat === null) {
      await this.makeParents();
      this.ownSessions.add(client.sessionId);
      await client.multi([create]);
    } else if (stat.ephemeralOwner !== client.sessionId) {
      this.checkReplaceable(stat.ephemeralOwner);
      this.ownSessions.add(client.sessionId);
      // The old session's znode would vanish when that session expires. Replacing it in one step leaves no gap.
      await client.multi([{ type: 'delete', path, version: stat.version }, create]);
    } else if (this.outdated) {
      await client.setData(path, data, { version: stat.version });
    }
    if (this.record === record) this.outdated = false;
    if (this.phase === 'starting') this.phase = 'registered';
  }

  /** The newest process wins a fixed id. If the older one took it back, the two would never stop. */
  private checkReplaceable(owner: bigint): void {
    if (owner === 0n) throw new Error(`${this.path} is a persistent instance. Remove it, or use another id`);
    if (this.phase === 'starting' || this.ownSessions.has(owner)) return;
    throw new Error(`${this.path} was taken over by session ${hex(owner)}. Give each instance its own id`);
  }

  private async makeParents(): Promise<void> {
    await ensurePath(this.client, SERVICES_ROOT, { acl: this.acl });
    await ensurePath(this.client, servicePath(this.record.service), { acl: this.acl, container: true });
  }

  private explained(error: unknown): unknown {
    if (!hasCode(error, 'NoAuth', 'NoNode')) return error;
    const advice =
      error.code === 'NoAuth'
        ? 'Connect from one of the trusted networks, or with the auth option'
        : "Create the connect string's chroot first";
    return new ClientError(error.code, `Cannot register ${this.record.service}: ${error.message}. ${advice}`, error);
  }
}
