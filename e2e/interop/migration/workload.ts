import { type Client, ClientError, connect, digestCredential, digestIdentity, Permission } from '@quorate/client';
import { waitUntil } from '../../support/wait';

export const OWNER = { auth: [digestCredential('owner', 'secret')], sessionTimeoutMs: 40_000 };
export const HOUR_MS = 3_600_000;

/** Each number gives an ACL of its own, so that snapshots often lack the one that a node has just been given. */
function aclNumber(number: number) {
  return [
    { perms: Permission.All, ...digestIdentity('owner', 'secret') },
    { perms: number % 32, scheme: 'ip', id: `10.${number % 200}.0.0/16` },
  ];
}

/** Znodes of every kind. Those below /reaped are deleted by the server, and no other is. */
export async function plant(client: Client, fillers: number): Promise<void> {
  for (const path of ['/filler', '/churn', '/queue', '/reaped', '/held', '/名前 é']) await client.create(path);
  await client.create('/zookeeper/quota/queue');
  await client.create('/zookeeper/quota/queue/zookeeper_limits', 'count=100000,bytes=-1');
  await client.create('/zookeeper/quota/queue/zookeeper_stats', 'count=0,bytes=0');
  await client.create('/bytes', Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)));
  await client.create('/private', 'secret', { acl: aclNumber(0) });
  await client.create('/container', '', { container: true });
  await client.create('/container/child');
  await client.create('/unused-container', '', { container: true });
  await client.create('/ttl', 'an hour', { ttlMs: HOUR_MS });
  await client.create('/ttl-', '', { ttlMs: 2 ** 40 - 1, sequential: true });
  await client.create('/held/lock-', '', { ephemeral: true, sequential: true });
  await Promise.all(
    Array.from({ length: fillers }, (_, index) => client.create(`/filler/${index}`, `${index}`.repeat(20))),
  );
}

/** Deletes and creates the same few paths over and over, with failures among the writes. */
function churn(client: Client, step: number): Promise<unknown>[] {
  const [top, acl] = [`/churn/${(step * 7) % 11}`, aclNumber(step)];
  const child = `${top}/${step % 3}`;
  const rebuild = () => [
    ...[0, 1, 2].flatMap((name) => [client.delete(`${top}/${name}/leaf`), client.delete(`${top}/${name}`)]),
    client.delete(top),
    client.create(top, `${step}`),
  ];
  return [
    ...(step % 4 === 0 ? rebuild() : []),
    client.create(child, `${step}`, { acl, ...(step % 5 === 0 && { ttlMs: HOUR_MS }) }),
    client.create(`${child}/leaf`, '', { ephemeral: step % 2 === 0 }),
    client.setData(top, 'x'.repeat(step % 300)),
    client.setAcl(child, aclNumber(step + 1)),
    client
      .multi([
        { type: 'check', path: top, version: step % 3 === 0 ? 9999 : -1 },
        { type: 'create', path: '/queue/item-', sequential: true, ephemeral: step % 8 !== 0 },
        { type: 'setData', path: '/queue', data: `${step}` },
        { type: 'create', path: `/reaped/container-${step}`, container: true },
        { type: 'create', path: `/reaped/container-${step}/child` },
        { type: 'delete', path: `/reaped/container-${step}/child` },
      ])
      .then(() => (step % 25 === 1 ? null : client.delete(`/reaped/container-${step}`))),
    ...(step % 50 === 0 ? [client.create(`/reaped/ttl-${step}`, '', { ttlMs: 1 })] : []),
  ];
}

/** Three sessions at a time, each of which closes with its ephemeral nodes after twenty steps. */
export async function runLoad(connectString: string, steps: number): Promise<void> {
  let next = 0;
  const work = async () => {
    while (next < steps) {
      const client = await connect(connectString, OWNER);
      const results = await Promise.allSettled(Array.from({ length: 20 }, () => churn(client, next++)).flat());
      await client.close();
      for (const { reason } of results.filter((result) => result.status === 'rejected')) {
        const expected = ['NoNode', 'NodeExists', 'NotEmpty', 'BadVersion'];
        if (!(reason instanceof ClientError && expected.includes(reason.code))) throw reason;
      }
    }
  };
  await Promise.all([work(), work(), work()]);
}

export async function untilReaped(client: Client): Promise<void> {
  await waitUntil('the server has reaped', async () => (await client.getChildren('/reaped')).length === 0);
}
