import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type ClientOptions, connect } from '@quorate/client';
import type { Host } from '@quorate/host';
import { type QuorumServer, type ServerOptions, startServer } from '../index';

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function scratchDir(): string {
  const path = mkdtempSync(join(tmpdir(), 'quorate-server-'));
  cleanUps.push(() => rmSync(path, { recursive: true }));
  return path;
}

/** A server on a free port, stopped after the test. */
export async function serve(
  options: Partial<ServerOptions> = {},
  host?: Host,
): Promise<QuorumServer & { logged: string[] }> {
  const logged: string[] = [];
  const log = (_, message) => logged.push(message);
  const server = await startServer({ dataDir: options.dataDir ?? scratchDir(), clientPort: 0, log, ...options }, host);
  cleanUps.push(() => server.stop());
  return Object.assign(server, { logged });
}

export async function clientOf({ port }: QuorumServer, options?: ClientOptions) {
  const client = await connect(`127.0.0.1:${port}`, options);
  cleanUps.push(() => client.close());
  return client;
}
