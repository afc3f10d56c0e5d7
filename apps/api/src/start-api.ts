import 'reflect-metadata';
import { connect, type Client } from '@quorate/client';
import { setTimeout as pause } from 'node:timers/promises';
import { AppModule } from './app.module';
import { Database } from './database/database';
import { closeHttpServer, createHttpServer, listen } from './http/http-server';
import { keyFileOf, type ApiOptions, type Log } from './options';
import { AclGaps } from './overview/acl-gaps';
import { followRules } from './platform/acl-upkeep';
import { bootstrap } from './platform/bootstrap';
import { EnsembleLink } from './platform/ensemble-link';
import { PlatformKey } from './platform/platform-key';
import { onKeyReplaced } from './platform/stamp';
import { AdminAccount, type AdminAccess } from './users/admin-account';

const KEY_POLL_MS = 500;

export interface RunningApi {
  url: string;
  admin: AdminAccess;
  /** Where the audit log is, without any password. */
  database: string;
  /** Those that the ensemble's ACLs can express. */
  trustedNetworks: readonly string[];
  /** Lets the requests under way finish, then closes everything. */
  stop(): Promise<void>;
}

/** The API with one platform key. */
interface Run extends RunningApi {
  key: PlatformKey;
  port: number;
  /** Settles when that key is being replaced. */
  superseded: Promise<void>;
}

/**
 * Starts the API and the console. Rejects, having closed all that it opened, with one line of cause and cure. When the
 * platform key is rotated it stops serving, and starts afresh once its key file holds the new key.
 */
export async function startApi(options: ApiOptions): Promise<RunningApi> {
  const first = await startRun(options, await PlatformKey.load(keyFileOf(options)));
  const stopping = new AbortController();
  const stopped = new Promise<void>((resolve) => stopping.signal.addEventListener('abort', () => resolve()));
  const supervise = async (): Promise<void> => {
    for (let run: Run | undefined = first; run;) {
      await Promise.race([run.superseded, stopped]);
      await run.stop();
      run = await resumeWithNewKey({ ...options, httpPort: first.port }, run.key, stopping.signal);
    }
  };
  const supervision = supervise();
  supervision.catch((error: Error) => options.log('error', `The API has stopped: ${error.message}`));
  const { url, admin, database, trustedNetworks } = first;
  const stop = (): Promise<void> => {
    stopping.abort();
    return supervision;
  };
  return { url, admin, database, trustedNetworks, stop };
}

async function resumeWithNewKey(options: ApiOptions, old: PlatformKey, signal: AbortSignal): Promise<Run | undefined> {
  if (signal.aborted) return undefined;
  options.log('warn', `The platform key is being rotated. The API waits until ${old.file} holds the new key.`);
  let lastFailure: string | undefined;
  while (await pause(KEY_POLL_MS, true, { signal }).catch(() => false)) {
    try {
      const key = await PlatformKey.read(old.file);
      if (key.identity.id === old.identity.id) continue;
      const run = await startRun(options, key);
      options.log('info', `The API serves again, with the platform key ${key.fingerprint}.`);
      return run;
    } catch (error) {
      const { message } = error as Error;
      if (message !== lastFailure) options.log('warn', message);
      lastFailure = message;
    }
  }
  return undefined;
}

async function startRun(options: ApiOptions, key: PlatformKey): Promise<Run> {
  const closers: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };
  try {
    const database = await Database.open(options);
    closers.push(() => database.close());
    const client = await connect(options.connect, {
      auth: [key.credential],
      connectTimeoutMs: options.connectTimeoutMs,
    });
    closers.push(() => client.close());
    logConnection(client, options.log);
    const link = new EnsembleLink(client);
    const { acls, treeId, vault } = await link.run(() => bootstrap(client, key, options));
    await link.run(() => followRules(client, acls));
    const { promise: superseded, resolve: supersede } = Promise.withResolvers<void>();
    await link.run(() => onKeyReplaced(client, supersede));

    const app = await createHttpServer(AppModule.on({ options, key, link, acls, treeId, vault, database }), options);
    closers.push(() => closeHttpServer(app));
    const { url, port } = await listen(app, options);
    for (const warning of await app.get(AclGaps).describe()) options.log('warn', warning);
    // Last, so that no failure comes between generating the password and showing it.
    const admin = await app.get(AdminAccount).ensure();
    const trustedNetworks = acls.rules.networks;
    return { url, port, admin, database: database.location, trustedNetworks, key, superseded, stop };
  } catch (error) {
    await stop().catch(() => undefined);
    throw error;
  }
}

function logConnection(client: Client, log: Log): void {
  client.onStateChange((state) => {
    if (state === 'suspended') log('warn', 'Lost the connection to the ensemble. Reconnecting.');
    if (state === 'lost') log('warn', 'Lost the session with the ensemble. Opening a new one.');
    if (state === 'connected') log('info', 'Connected to the ensemble again.');
  });
}
