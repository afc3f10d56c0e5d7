import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Client, connect } from '@quorate/client';
import { startServer } from '@quorate/quorum-server';
import { PlatformKey } from '../../../apps/api/src/platform/platform-key';
import { dumpTree } from '../../support/dump';

export const RELEASES = 'e2e/processes/stored-data/releases';

/** What the release that wrote a fixture saw in it. The key and the passwords guard nothing but the fixture. */
export interface Expected {
  logins: { username: string; password: string }[];
  token: string;
  credential: string;
  secret: string;
  /** By the path of a GET. */
  answers: Record<string, object>;
  tree: string[];
}

export class Fixture {
  constructor(readonly version: string) {}

  pathOf(name: 'data' | 'tree.backup' | 'expected.json'): string {
    return join(RELEASES, this.version, name);
  }

  get expected(): Expected {
    return JSON.parse(readFileSync(this.pathOf('expected.json'), 'utf8'));
  }

  copyDataTo(dataDir: string): void {
    cpSync(this.pathOf('data'), dataDir, { recursive: true });
  }
}

/** Works on a stopped platform's tree as the platform itself, but with no API that could change it meanwhile. */
export async function withTreeOf<T>(
  dataDir: string,
  work: (client: Client, address: string) => Promise<T>,
): Promise<T> {
  const { credential } = await PlatformKey.load(join(dataDir, 'platform.key'));
  const server = await startServer({
    dataDir: join(dataDir, 'tree'),
    clientPort: 0,
    extendedTypesEnabled: true,
    log: () => undefined,
  });
  try {
    const address = `127.0.0.1:${server.port}`;
    const client = await connect(address, { auth: [credential] });
    return await work(client, address).finally(() => client.close());
  } finally {
    await server.stop();
  }
}

export async function dumpStoredZnodes(client: Client): Promise<string[]> {
  const roots = (await client.getChildren('/')).filter((name) => name !== 'zookeeper').sort();
  return (await Promise.all(roots.map((name) => dumpTree(client, `/${name}`)))).flat();
}
