import type { Client } from '@quorate/client';
import { PLATFORM_ROOT } from '@quorate/sdk';
import { NOBODY, recordOf } from '../audit/audit-record';
import { Outbox } from '../audit/outbox';
import { Acls } from './acls';
import { EnsembleLink } from './ensemble-link';
import type { PlatformKey } from './platform-key';
import { ignoring } from './private-nodes';
import { assertNotRotating, readStamp, type Stamp } from './stamp';
import { walkTree } from './tree-walk';
import { Vault } from './vault';

/**
 * Hands the tree from one platform key to the next, through a client that has logged in with both. The stamp marks the
 * rotation from its first write to its last, so that no API runs in between, and a repeat goes on where a crash left it.
 */
export async function moveToKey(client: Client, old: PlatformKey, next: PlatformKey, connect: string): Promise<void> {
  const { value: stamp, version } = await readStamp(client, old, connect);
  if (stamp.rotatingTo !== next.fingerprint) {
    assertNotRotating(stamp);
    if ((await client.getAcl(PLATFORM_ROOT)).acl[0].id === next.identity.id) return;
  }
  const vault = Vault.unwrap(stamp.dataKeys, old.wrapper);
  const marked = JSON.stringify({ ...stamp, rotatingTo: next.fingerprint } satisfies Stamp);
  const mark = await client.setData(PLATFORM_ROOT, marked, { version });

  // Each parent goes before its children are listed, so that a copy that is slow to stop can add none unseen.
  await walkTree(client, '/', { enter: (path) => replaceIdentity(client, path, old, next) });

  const summary = `Rotated the platform key from ${old.fingerprint} to ${next.fingerprint}`;
  const record = recordOf(NOBODY, 'platform', { action: 'platform.key-rotation', summary });
  const { ops } = new Outbox(new EnsembleLink(client), new Acls(next.identity)).enclose(record);
  const done: Stamp = { ...stamp, dataKeys: vault.withNewKey().wrap(next.wrapper), rotatingTo: undefined };
  await client.multi([
    { type: 'setData', path: PLATFORM_ROOT, data: JSON.stringify(done), version: mark.version },
    ...ops,
  ]);
}

/** Where the platform may not administer a znode, it cannot see its own hash in the ACL, and the entry stays. */
async function replaceIdentity(client: Client, path: string, old: PlatformKey, next: PlatformKey): Promise<true> {
  for (;;) {
    const { acl, stat } = await client.getAcl(path);
    if (!acl.some(({ id }) => id === old.identity.id)) return true;
    const moved = acl.map((entry) => (entry.id === old.identity.id ? { ...entry, id: next.identity.id } : entry));
    if (await client.setAcl(path, moved, { version: stat.aversion }).catch(ignoring('BadVersion'))) return true;
  }
}
