import 'reflect-metadata';
import { connect, type Client } from '@quorate/client';
import { join } from 'node:path';
import { AppModule } from './app.module';
import { Users, type AdminAccess } from './auth/users';
import { Database } from './database/database';
import { closeHttpServer, createHttpServer, listen } from './http/http-server';
import type { ApiOptions, Log } from './options';
import { AclGaps } from './overview/acl-gaps';
import { bootstrap, followTrust } from './platform/bootstrap';
import { EnsembleLink } from './platform/ensemble-link';
import { PlatformKey } from './platform/platform-key';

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

/** Starts the API and the console. Rejects, having closed all that it opened, with one line of cause and cure. */
export async function startApi(options: ApiOptions): Promise<RunningApi> {
  const closers: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };
  try {
    const key = await PlatformKey.load(options.keyFile ?? join(options.dataDir, 'platform.key'));
    const database = await Database.open(options);
    closers.push(() => database.close());

    const client = await connect(options.connect, {
      auth: [key.credential],
      connectTimeoutMs: options.connectTimeoutMs,
    });
    closers.push(() => client.close());
    logConnection(client, options.log);
    const link = new EnsembleLink(client);
    const { acls, treeId } = await link.run(() => bootstrap(client, key, options));
    await link.run(() => followTrust(client, acls));

    const app = await createHttpServer(AppModule.on({ options, key, link, acls, treeId, database }), options);
    closers.push(() => closeHttpServer(app));
    const url = await listen(app, options);
    for (const warning of await app.get(AclGaps).describe()) options.log('warn', warning);
    // Last, so that no failure comes between generating the password and showing it.
    const admin = await app.get(Users).ensureAdmin();
    return { url, admin, database: database.location, trustedNetworks: acls.trustedNetworks, stop };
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
