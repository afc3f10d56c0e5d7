import type { Client } from '../client';
import { ClientError } from '../errors';
import { ensurePath } from '../trees';
import { nullIfMissing } from './patience';

/**
 * A name that nobody else gets while the znode exists: `/names/worker` gives `worker-1`, `worker-2` and so on.
 * The number is the znode's version, so it takes one write, and a lost reply leaves only a gap.
 */
export async function uniqueName(client: Client, path: string): Promise<string> {
  for (;;) {
    const stat = await client.setData(path, '').catch(nullIfMissing);
    if (stat === null) await ensurePath(client, path);
    else if (stat.version > 0) return `${path.slice(path.lastIndexOf('/') + 1)}-${stat.version}`;
    else throw new ClientError('BadVersion', `${path} has run out of names. Use another path`, { path });
  }
}
