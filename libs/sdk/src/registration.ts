import { isIP } from 'node:net';
import {
  type Acl,
  type Client,
  ClientError,
  ensurePath,
  hasCode,
  Presence,
  type PresenceOptions,
} from '@quorate/client';
import { encodeInstance } from './layout/curator';
import { instancePath, type InstanceRecord, isPort } from './layout/instances';
import { assertValid, nameProblem, SERVICES_ROOT } from './layout/names';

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

/** One instance, kept listed through lost sessions until it is deregistered. */
export class Registration {
  private readonly presence: Presence;

  /** @internal */
  constructor(
    private readonly client: Client,
    private record: InstanceRecord,
    private readonly options: PresenceOptions,
    private readonly onGone: () => void,
  ) {
    this.presence = new Presence(client, instancePath(record.service, record.id), encodeInstance(record), options);
  }

  /** What it publishes. */
  get instance(): InstanceRecord {
    return this.record;
  }

  /** @internal */
  async start(): Promise<void> {
    try {
      // The root is made first, or it would be a container like the service's znode.
      await ensurePath(this.client, SERVICES_ROOT, { acl: this.options.acl });
      await this.presence.start();
    } catch (error) {
      this.onGone();
      if (!hasCode(error, 'NoAuth', 'NoNode')) throw error;
      const advice =
        error.code === 'NoAuth'
          ? 'Connect from one of the trusted networks, or with the auth option'
          : "Create the connect string's chroot first";
      throw new ClientError(error.code, `Cannot register ${this.record.service}: ${error.message}. ${advice}`, error);
    }
  }

  /** Replaces the metadata. If that fails for want of a connection, it is published after the reconnect. */
  async setMetadata(metadata: Readonly<Record<string, string>>): Promise<void> {
    checkRegisterOptions({ ...this.record, metadata });
    this.record = { ...this.record, metadata: { ...metadata } };
    await this.presence.setData(encodeInstance(this.record));
  }

  /** Removes the instance. In an outage it resolves once the session is lost, which removes the instance too. */
  async deregister(): Promise<void> {
    await this.presence.remove();
    this.onGone();
  }
}
