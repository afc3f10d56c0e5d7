import { randomUUID } from 'node:crypto';
import { type Client, type ClientOptions, connect } from '@quorate/client';
import { InstanceList } from './instance-list';
import { contextName, contextProblem, layersOf } from './layout/contexts';
import { assertValid, nameProblem } from './layout/names';
import type { ErrorHandler } from './listeners';
import { LiveConfig } from './live-config';
import { ownAddress } from './own-address';
import { checkRegisterOptions, type RegisterOptions, Registration } from './registration';

export interface QuorateOptions extends Pick<
  ClientOptions,
  'sessionTimeoutMs' | 'connectTimeoutMs' | 'auth' | 'tls' | 'host'
> {
  /** `host:port,host:port`. Default: the variable QUORATE_CONNECT, or else 127.0.0.1:2181. */
  connect?: string;
  /** Gets the problems that no call is waiting for, such as a listener that threw. Default: a process warning. */
  onError?: ErrorHandler;
}

export interface ConfigOptions {
  app: string;
  profile?: string;
}

/** How long a shutdown waits for a failover to end, in order to deregister. */
const CLOSE_GRACE_MS = 2000;

/** A service's link to the registry and its config, on one session. */
export class Quorate {
  private readonly registrations = new Set<Registration>();
  private readonly instanceLists = new Map<string, Promise<InstanceList>>();
  private readonly configs = new Map<string, Promise<LiveConfig>>();
  private closing: Promise<void> | undefined;

  /** @internal */
  constructor(
    /** For the connection's state, and for znodes and recipes of the application's own. */
    readonly client: Client,
    private readonly onError: ErrorHandler,
  ) {}

  /** Takes options, or just a connect string. */
  static async connect(target: QuorateOptions | string = {}): Promise<Quorate> {
    const options = typeof target === 'string' ? { connect: target } : target;
    const connectString = options.connect ?? (process.env.QUORATE_CONNECT || '127.0.0.1:2181');
    const client = await connect(connectString, { ...options, renewSession: true });
    return new Quorate(client, options.onError ?? ((error) => process.emitWarning(error)));
  }

  /** Lists an instance, and keeps it listed through lost sessions until it is deregistered. */
  async register(options: RegisterOptions): Promise<Registration> {
    checkRegisterOptions({ ...options, port: options.port ?? Number.NaN });
    const { service, port, id = randomUUID(), secure = false, metadata, acl } = options;
    const address = options.address ?? (await this.defaultAddress());
    const registeredAt = this.client.host.clock.wallMs();
    const record = { service, id, address, port, secure, metadata: { ...metadata }, registeredAt };
    const forget = (): void => void this.registrations.delete(registration);
    const registration = new Registration(this.client, record, { acl, onError: this.onError }, forget);
    this.registrations.add(registration);
    await registration.start();
    return registration;
  }

  /** The live list of a service's instances. Every call for one service gives the same list, so it is cheap to repeat. */
  async discover(service: string): Promise<InstanceList> {
    assertValid('service name', service, nameProblem(service));
    return shared(this.instanceLists, service, () => InstanceList.open(this.client, service, this.onError));
  }

  /** An app's live config. Every call for one app and profile gives the same object. */
  async config({ app, profile }: ConfigOptions): Promise<LiveConfig> {
    assertValid('app name', app, nameProblem(app) ?? (app.includes(',') ? 'it holds a comma' : null));
    const context = contextName(app, profile);
    assertValid('context', context, contextProblem(context));
    return shared(this.configs, context, () => LiveConfig.open(this.client, layersOf(app, profile), this.onError));
  }

  /** Removes this process's instances. In an outage it waits two seconds at most, and leaves the rest to the session. */
  async deregisterAll(): Promise<void> {
    const leaving = [...this.registrations].map((entry) => entry.deregister().catch(this.onError));
    await new Promise<void>((resolve) => {
      const timer = this.client.host.clock.after(CLOSE_GRACE_MS, resolve);
      void Promise.all(leaving).then(() => {
        timer.cancel();
        resolve();
      });
    });
  }

  /** Deregisters first, then ends the session. Lists and config keep their last values. */
  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    await this.deregisterAll();
    await this.client.close();
  }

  private async defaultAddress(): Promise<string> {
    while (this.client.server === null) await this.client.connected(this.client.sessionTimeoutMs);
    return ownAddress(this.client.server);
  }
}

/** Opens each view once. One that fails to open is forgotten, so that the next call tries again. */
function shared<View>(views: Map<string, Promise<View>>, name: string, open: () => Promise<View>): Promise<View> {
  let view = views.get(name);
  if (view === undefined) {
    views.set(name, (view = open()));
    view.catch(() => views.delete(name));
  }
  return view;
}
