import { Client, type ClientOptions, connect, hasCode } from '@quorate/client';
import { LiveConfig } from './config/live-config';
import { OwnInstance } from './config/own-instance';
import type { ConfigSchema } from './config/schema';
import { DiskStore } from './disk-store';
import { InstanceList, type ListSettings } from './instance-list';
import { contextName, contextProblem } from './layout/contexts';
import { ZONE_KEY } from './layout/instances';
import { assertDelay, assertValid, nameProblem } from './layout/names';
import { asError, type ErrorHandler } from './listeners';
import { checkLogin, type Login, loginOf } from './login';
import { ownAddress } from './own-address';
import { checkRegisterOptions, type RegisterOptions, Registration } from './registration';
import { Subscriptions } from './subscriptions';

export interface QuorateOptions extends Pick<
  ClientOptions,
  'sessionTimeoutMs' | 'connectTimeoutMs' | 'auth' | 'tls' | 'host'
> {
  /** `host:port,host:port`. Default: the variable QUORATE_CONNECT, or else 127.0.0.1:2181. */
  connect?: string;
  /** The app's credential, `<app>:<password>`, with which it reads secrets. Default: QUORATE_CREDENTIAL. */
  credential?: string;
  /** Gets the problems that no call is waiting for, such as a listener that threw. Default: a process warning. */
  onError?: ErrorHandler;
  /** How the console names this process among a service's consumers. Default: the first service that it registers. */
  name?: string;
  /** Its instances are registered in this zone, and it prefers to call others there. Default: QUORATE_ZONE. */
  zone?: string;
  /** Where the last good lists and config are kept, or false for nowhere. Default: QUORATE_CACHE_DIR, or ~/.cache/quorate. */
  cacheDir?: string | false;
  /** How long a list that is found empty after an outage keeps its last instances. Default: 30,000. */
  emptyGraceMs?: number;
}

export interface ConfigOptions<Typed = unknown> {
  app: string;
  profile?: string;
  /** Any Standard Schema. It makes each snapshot's `typed`, and a release that fails it is rejected. */
  schema?: ConfigSchema<Typed>;
  /** What canaries and acknowledgements know this process by, until it registers as `app`. Default: a random UUID. */
  id?: string;
  metadata?: Readonly<Record<string, string>>;
}

/** How long a shutdown waits for a failover to end, in order to deregister. */
const CLOSE_GRACE_MS = 2000;
const EMPTY_GRACE_MS = 30_000;
const LINGER_MS = 1000;

/** A service's link to the registry and its config, on one session. */
export class Quorate {
  private readonly registrations = new Set<Registration>();
  private readonly instanceLists = new Map<string, Promise<InstanceList>>();
  private readonly configs = new Map<string, Promise<unknown>>();
  private readonly schemas = new Map<string, ConfigSchema | undefined>();
  private readonly ownInstances = new Map<string, OwnInstance>();
  private readonly subscriptions: Subscriptions;
  private readonly onError: ErrorHandler;
  private closing: Promise<void> | undefined;

  /** @internal */
  constructor(
    /** For the connection's state, and for znodes and recipes of the application's own. */
    readonly client: Client,
    private readonly settings: ListSettings & Pick<QuorateOptions, 'name'> & { login: Login },
  ) {
    this.onError = settings.onError;
    this.subscriptions = new Subscriptions(client, settings.name, settings.onError);
  }

  /**
   * Takes options, or just a connect string. If the ensemble cannot be reached, it rejects, unless an earlier run has
   * left config or lists on disk to start from.
   */
  static async connect(target: QuorateOptions | string = {}): Promise<Quorate> {
    const options = typeof target === 'string' ? { connect: target } : target;
    const connectString = options.connect ?? (process.env.QUORATE_CONNECT || '127.0.0.1:2181');
    const { name, cacheDir, emptyGraceMs = EMPTY_GRACE_MS, onError = (error) => process.emitWarning(error) } = options;
    assertDelay('emptyGraceMs', emptyGraceMs);
    const zone = (options.zone ?? process.env.QUORATE_ZONE)?.trim() || null;
    const store = cacheDir === false ? null : new DiskStore(cacheDir, connectString, onError);
    const login = loginOf(options);
    const clientOptions = { ...options, auth: login.auth, renewSession: true };
    const client = await connect(connectString, clientOptions).catch(async (cause: unknown) => {
      if (!hasCode(cause, 'ConnectionLoss') || !(await store?.holdsAny())) throw cause;
      onError(new Error(`Starting from the config and instance lists on disk. ${asError(cause).message}`, { cause }));
      return new Client(connectString, clientOptions);
    });
    await checkLogin(client, login).catch(async (error: unknown) => {
      await client.close();
      throw error;
    });
    return new Quorate(client, { login, name, zone, store, emptyGraceMs, onError });
  }

  /** Lists an instance, and keeps it listed through lost sessions until it is deregistered. */
  async register(options: RegisterOptions): Promise<Registration> {
    checkRegisterOptions({ ...options, port: options.port ?? Number.NaN });
    const own = this.ownInstance(options.service);
    const { service, port, id = own.takeId(), secure = false, metadata } = options;
    const { onError } = this.settings;
    const { defaultMetadata } = this;
    const address = options.address ?? (await this.defaultAddress());
    const registeredAt = this.client.host.clock.wallMs();
    const record = { service, id, address, port, secure, metadata: { ...defaultMetadata, ...metadata }, registeredAt };
    const showOwn = (): void =>
      own.registerAs([...this.registrations].find(({ instance }) => instance.service === service)?.instance);
    const forget = (): void => {
      this.registrations.delete(registration);
      showOwn();
    };
    const settings = { ...options, defaultMetadata, onError, onMetadata: showOwn };
    const registration = new Registration(this.client, record, settings, forget);
    this.registrations.add(registration);
    showOwn();
    await registration.start();
    this.subscriptions.suggestName(service);
    return registration;
  }

  /** The live list of a service's instances. Every call for one service gives the same list, so it is cheap to repeat. */
  async discover(service: string): Promise<InstanceList> {
    assertValid('service name', service, nameProblem(service));
    return shared(this.instanceLists, service, async () => {
      const list = await InstanceList.open(this.client, service, this.settings);
      this.subscriptions.announce(service);
      return list;
    });
  }

  /** An app's live config. Every call for one app and profile gives the same object, with the first call's schema. */
  async config<Typed = unknown>(options: ConfigOptions<Typed>): Promise<LiveConfig<Typed>> {
    const { app, profile, schema, id, metadata } = options;
    assertValid('app name', app, nameProblem(app) ?? (app.includes(',') ? 'it holds a comma' : null));
    const context = contextName(app, profile);
    assertValid('context', context, contextProblem(context));
    checkRegisterOptions({ service: app, id, metadata });
    if (schema !== undefined && this.configs.has(context) && this.schemas.get(context) !== schema) {
      throw new TypeError(`The config of ${context} is already open without this schema. Give it in the first call`);
    }
    const config = await shared(this.configs, context, () => {
      const instance = this.ownInstance(app);
      instance.describe({ id, metadata });
      this.schemas.set(context, schema);
      return LiveConfig.open(this.client, { ...this.settings, app, profile: profile || null, schema, instance });
    });
    return config as LiveConfig<Typed>;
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

  /**
   * Deregisters, then waits while subscribers hear of it and the calls that they have already aimed here arrive.
   * Await it before closing the server, and a restart fails no call.
   */
  async leave(lingerMs = LINGER_MS): Promise<void> {
    assertDelay('lingerMs', lingerMs);
    const wasListed = this.registrations.size > 0;
    await this.deregisterAll();
    if (wasListed) await new Promise<void>((resolve) => this.client.host.clock.after(lingerMs, resolve));
  }

  /** Deregisters first, then ends the session. Lists and config keep their last values. */
  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    await this.deregisterAll();
    await this.client.close();
    await this.settings.store?.flush();
  }

  private get defaultMetadata(): Record<string, string> {
    const { zone } = this.settings;
    return zone === null ? {} : { [ZONE_KEY]: zone };
  }

  private ownInstance(app: string): OwnInstance {
    return this.ownInstances.getOrInsertComputed(app, () => new OwnInstance(this.defaultMetadata, this.onError));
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
