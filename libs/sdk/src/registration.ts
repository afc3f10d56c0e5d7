import { isIP } from 'node:net';
import {
  type Acl,
  type Client,
  ClientError,
  type Data,
  ensurePath,
  hasCode,
  Presence,
  isConnectionError,
} from '@quorate/client';
import { type HealthCheck, HealthMonitor } from './health-monitor';
import { encodeInstance, type EncodeOptions, UNHEALTHY_KEY } from './layout/curator';
import { instancePath, type InstanceRecord, isPort } from './layout/instances';
import { assertDelay, assertValid, nameProblem, SERVICES_ROOT } from './layout/names';
import { isOfAnother, keepingRewrite } from './layout/rewrite';
import type { ErrorHandler } from './listeners';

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
  /** `curator` suits Curator consumers that lack Spring Cloud's classes. Default: `spring`. */
  flavour?: EncodeOptions['flavour'];
  /** The instance's own check. It runs before the instance is listed, and then at each interval. */
  healthCheck?: HealthCheck;
  /** Default: 5,000. */
  healthIntervalMs?: number;
}

type RegistrationSettings = Pick<RegisterOptions, 'acl' | 'flavour' | 'healthCheck' | 'healthIntervalMs'> & {
  onError: ErrorHandler;
  defaultMetadata: Readonly<Record<string, string>>;
  onMetadata: () => void;
};

const HEALTH_INTERVAL_MS = 5000;
const MAX_REASON_LENGTH = 500;

/** Throws a TypeError for the first option that is wrong. The port is checked only if it is there. */
export function checkRegisterOptions(options: Partial<RegisterOptions>): void {
  const { service, id, port, address, metadata = {}, flavour = 'spring', healthCheck = () => true } = options;
  assertValid('service name', service, nameProblem(service ?? ''));
  if (id !== undefined) assertValid('instance id', id, nameProblem(id));
  if (port !== undefined) assertValid('port', port, isPort(port) ? null : 'it must be a number from 1 to 65535');
  if (address !== undefined) assertValid('address', address, addressProblem(address));
  for (const [key, value] of Object.entries(metadata)) {
    assertValid(`metadata value for "${key}"`, value, typeof value === 'string' ? null : 'it must be a string');
    if (key === UNHEALTHY_KEY) assertValid('metadata key', key, 'it is reserved; call setHealth');
  }
  assertValid('flavour', flavour, ['spring', 'curator'].includes(flavour) ? null : 'it must be spring or curator');
  assertValid('healthCheck', healthCheck, typeof healthCheck === 'function' ? null : 'it must be a function');
  assertDelay('healthIntervalMs', options.healthIntervalMs, 1);
}

function addressProblem(address: string): string | null {
  if (address === '0.0.0.0' || address === '::') return 'others cannot connect to a wildcard; leave it out';
  const isHost = isIP(address) !== 0 || /^[^\s/:[\]]+$/.test(address);
  return isHost ? null : 'it must be a host name or an IP address, without a scheme or a port';
}

/** One instance, kept listed through lost sessions until it is deregistered. */
export class Registration {
  private presence: Presence | undefined;
  private monitor: HealthMonitor | undefined;
  private unhealthy: string | null = null;
  private hasLeft = false;

  /** @internal */
  constructor(
    private readonly client: Client,
    private record: InstanceRecord,
    private readonly options: RegistrationSettings,
    private readonly onGone: () => void,
  ) {}

  /** What it publishes. */
  get instance(): InstanceRecord {
    return this.record;
  }

  /** @internal */
  async start(): Promise<void> {
    const { client, options, record } = this;
    try {
      // The root is made first, or it would be a container like the service's znode.
      await Promise.all([ensurePath(client, SERVICES_ROOT, { acl: options.acl }), this.startMonitor()]);
      if (this.hasLeft) return;
      const path = instancePath(record.service, record.id);
      const merge = (own: Data, current: Buffer): string => keepingRewrite(own.toString(), current);
      const mustUndo = (current: Buffer): boolean => isOfAnother(record.registeredAt, current);
      this.presence = new Presence(client, path, this.encoded(), { ...options, merge, mustUndo });
      await this.presence.start();
    } catch (error) {
      this.monitor?.stop();
      this.onGone();
      if (!hasCode(error, 'NoAuth', 'NoNode')) throw error;
      const advice =
        error.code === 'NoAuth'
          ? "Connect from one of the trusted networks, or with the app's credential in QUORATE_CREDENTIAL"
          : "Create the connect string's chroot first";
      throw new ClientError(error.code, `Cannot register ${this.record.service}: ${error.message}. ${advice}`, error);
    }
  }

  /** Replaces the metadata. If that fails for want of a connection, it is published after the reconnect. */
  async setMetadata(metadata: Readonly<Record<string, string>>): Promise<void> {
    checkRegisterOptions({ ...this.record, metadata });
    this.record = { ...this.record, metadata: { ...this.options.defaultMetadata, ...metadata } };
    this.options.onMetadata();
    await this.presence?.setData(this.encoded());
  }

  /** Reports the instance's own health. Subscribers can read the reason. In an outage it is like `setMetadata`. */
  async setHealth(healthy: boolean, reason = ''): Promise<void> {
    this.unhealthy = healthy ? null : String(reason).slice(0, MAX_REASON_LENGTH);
    await this.presence?.setData(this.encoded());
  }

  /** Removes the instance. In an outage it resolves once the session is lost, which removes the instance too. */
  async deregister(): Promise<void> {
    this.hasLeft = true;
    this.monitor?.stop();
    await this.presence?.remove();
    this.onGone();
  }

  private encoded(): string {
    return encodeInstance(this.record, { flavour: this.options.flavour, unhealthy: this.unhealthy });
  }

  private async startMonitor(): Promise<void> {
    const { healthCheck, healthIntervalMs = HEALTH_INTERVAL_MS, onError } = this.options;
    if (healthCheck === undefined) return;
    const report = (problem: string | null): void =>
      void this.setHealth(problem === null, problem ?? '').catch(
        (error: Error) => isConnectionError(error) || onError(error),
      );
    this.monitor = new HealthMonitor(healthCheck, healthIntervalMs, this.client.host.clock, report);
    const problem = await this.monitor.start();
    await this.setHealth(problem === null, problem ?? '');
  }
}
