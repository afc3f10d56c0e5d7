import type { Timer } from '@quorate/host';
import { type Acl, hex, parentPath, type Stat } from '@quorate/protocol';
import type { Client } from '../client';
import { ClientError, hasCode, isConnectionError } from '../errors';
import type { WriteOp } from '../multi';
import { type Data, keep } from '../operations';
import { ignore } from '../request';
import { ensurePath } from '../trees';
import { tidyUp } from './patience';

export interface PresenceOptions {
  /** For the znodes that it creates. */
  acl?: readonly Acl[];
  /** An ancestor that it never creates. While that is missing, it waits for it. */
  within?: string;
  /** Makes the data for an update from what is wanted and what the znode holds, to keep what others have added. */
  merge?: (wanted: Data, current: Buffer) => Data;
  /** Whether what another has written must be overwritten at once. Default: it stays until the next update. */
  mustUndo?: (current: Buffer) => boolean;
  /** Gets the reasons why the znode cannot be restored, while it keeps trying. Default: a process warning. */
  onError?: (error: Error) => void;
}

const RETRY_MS = 2000;

/**
 * An ephemeral znode that comes back after a lost session or a deletion, until it is removed. One serial loop
 * compares the znode with what is wanted now, so that a reconnect cannot bring back an older state.
 */
export class Presence {
  private phase: 'starting' | 'present' | 'leaving' | 'gone' = 'starting';
  /** A new object for each update. Data that others wrote is left alone until the next. */
  private wanted: { readonly data: Data };
  private written: object | null = null;
  /** The sessions in which it has tried to create the znode. */
  private readonly ownSessions = new Set<bigint | null>();
  private queue: Promise<unknown> = Promise.resolve();
  private retry: Timer | undefined;
  private lastProblem = '';
  private unsubscribe: () => void = ignore;

  constructor(
    private readonly client: Client,
    readonly path: string,
    data: Data,
    private readonly options: PresenceOptions = {},
  ) {
    this.wanted = { data: keep(path, data) };
  }

  /** Creates the znode, in a container that it makes if need be. It replaces one that another session owns. */
  async start(): Promise<void> {
    this.followClient();
    try {
      await this.reconcile();
    } catch (error) {
      // A create whose outcome is unknown must not leave the znode behind.
      this.remove().catch(ignore);
      throw error;
    }
  }

  /** Like {@link start}, but it keeps trying, and tells `onError` what stands in the way. */
  startInBackground(): void {
    this.followClient();
    this.repair();
  }

  /** If this fails for want of a connection, the data is written after the reconnect. */
  async setData(data: Data): Promise<void> {
    if (this.isLeaving) throw new ClientError('Closed', `${this.path} has been removed`, { path: this.path });
    this.wanted = { data: keep(this.path, data) };
    await this.reconcile();
  }

  /** In an outage it resolves once the session is lost, which removes the znode too. */
  async remove(): Promise<void> {
    if (this.phase === 'gone') return;
    this.phase = 'leaving';
    await tidyUp(this.client, () => this.reconcile());
  }

  private get isLeaving(): boolean {
    return this.phase === 'leaving' || this.phase === 'gone';
  }

  private followClient(): void {
    this.unsubscribe = this.client.onStateChange((state) => {
      if (state === 'connected') this.repair();
      if (state === 'closed') this.finish();
    });
  }

  private finish(): void {
    this.phase = 'gone';
    this.retry?.cancel();
    this.unsubscribe();
  }

  private readonly repair = (): void => {
    this.retry?.cancel();
    this.reconcile().then(
      () => (this.lastProblem = ''),
      (error: Error) => {
        // The next connection brings another attempt.
        if (this.phase === 'gone' || isConnectionError(error) || hasCode(error, 'Closed')) return;
        this.retry?.cancel();
        this.retry = this.client.host.clock.after(RETRY_MS, this.repair);
        if (error.message === this.lastProblem) return;
        this.lastProblem = error.message;
        if (this.options.onError === undefined) process.emitWarning(error);
        else this.options.onError(error);
      },
    );
  };

  private reconcile(): Promise<void> {
    const done = this.queue.then(() => this.converge());
    this.queue = done.catch(ignore);
    return done;
  }

  private async converge(): Promise<void> {
    const { client } = this;
    while (this.phase !== 'gone') {
      if (this.isLeaving && this.ownSessions.size === 0) return this.finish();
      try {
        // The sync reveals a create whose reply was lost, which a server that lags would not show yet.
        const [, stat] = await Promise.all([
          this.isLeaving && client.sync(),
          client.exists(this.path, { watch: this.isLeaving ? undefined : this.repair }),
        ]);
        return await (this.isLeaving ? this.withdraw(stat) : this.publish(stat));
      } catch (error) {
        // Only a chroot can be a missing "/". Any other missing znode was deleted meanwhile, and is made again.
        const raced = hasCode(error, 'NodeExists', 'BadVersion', 'NoNode') && error.path !== '/';
        const mayResume = hasCode(error, 'ConnectionLoss') && client.sessionId !== null;
        if (!raced && !mayResume) throw error;
      }
    }
  }

  private async withdraw(stat: Stat | null): Promise<void> {
    if (stat !== null && this.ownSessions.has(stat.ephemeralOwner)) {
      await this.client.delete(this.path, { version: stat.version });
    }
    this.finish();
  }

  private async publish(stat: Stat | null): Promise<void> {
    const { client, path, wanted } = this;
    const { acl, within, merge } = this.options;
    const create = { type: 'create', path, data: wanted.data, ephemeral: true, acl } as const;
    if (stat === null) {
      if (within !== undefined && (await client.exists(within, { watch: this.repair })) === null) return;
      await ensurePath(client, parentPath(path), { acl, container: true });
      await this.createWith([create]);
    } else if (stat.ephemeralOwner !== client.sessionId) {
      this.checkReplaceable(stat.ephemeralOwner);
      // The old session's znode would vanish when that session expires. Replacing it in one step leaves no gap.
      await this.createWith([{ type: 'delete', path, version: stat.version }, create]);
    } else if (this.ownSessions.size === 0) {
      throw new Error(`${path} is already in use by this client. Use another id`);
    } else if (this.written !== wanted || (await this.isSpoilt(stat))) {
      const data = merge ? merge(wanted.data, (await client.getData(path)).data) : wanted.data;
      await client.setData(path, data, { version: stat.version });
    }
    this.written = wanted;
    if (this.phase === 'starting') this.phase = 'present';
  }

  private async isSpoilt({ version }: Stat): Promise<boolean> {
    const { mustUndo } = this.options;
    return mustUndo !== undefined && version > 0 && mustUndo((await this.client.getData(this.path)).data);
  }

  private async createWith(ops: WriteOp[]): Promise<void> {
    const { sessionId } = this.client;
    const isNew = !this.ownSessions.has(sessionId);
    this.ownSessions.add(sessionId);
    try {
      await this.client.multi(ops);
    } catch (error) {
      if (isNew && error instanceof ClientError && error.outcome === 'failed') this.ownSessions.delete(sessionId);
      throw error;
    }
  }

  /** The newest comer wins a path. If the older one took it back, the two would never stop. */
  private checkReplaceable(owner: bigint): void {
    if (owner === 0n) throw new Error(`${this.path} is taken by a persistent znode. Remove it, or use another id`);
    if (this.phase === 'starting' || this.ownSessions.has(owner)) return;
    throw new Error(`${this.path} was taken over by session ${hex(owner)}. Give each process its own id`);
  }
}
