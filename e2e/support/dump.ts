import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { childPath, type Client } from '@quorate/client';

/** All that a client can see of a subtree, as one sorted line per znode. */
export async function dumpTree(client: Client, path = '/'): Promise<string[]> {
  if (path === '/zookeeper/config') return [];
  const [{ data, stat }, { acl }] = await Promise.all([client.getData(path), client.getAcl(path)]);
  const names = stat.numChildren === 0 ? [] : (await client.getChildren(path)).sort();
  const below = await Promise.all(names.map((name) => dumpTree(client, childPath(path, name))));
  const content = data.length > 64 ? createHash('sha1').update(data).digest('hex') : data.toString('hex');
  const fields = JSON.stringify({ ...stat, ephemeralOwner: `${stat.ephemeralOwner}`, acl });
  return [`${path} ${content} ${fields}`].concat(...below);
}

/** The name, time and content of every file below a directory. */
export function fingerprint(directory: string): string[] {
  const paths = readdirSync(directory, { recursive: true }).map((name) => join(directory, `${name}`));
  return paths.sort().map((path) => {
    const found = statSync(path);
    const content = found.isFile() ? createHash('sha1').update(readFileSync(path)).digest('hex') : '';
    return `${path} ${found.mtimeMs} ${content}`;
  });
}
