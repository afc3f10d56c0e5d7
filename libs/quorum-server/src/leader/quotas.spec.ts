import { clientOf, serve } from '../testing/fixture';

const QUOTA = '/zookeeper/quota/team';

async function withQuota(limits: string, enforceQuota = true) {
  const server = await serve({ enforceQuota });
  const client = await clientOf(server);
  await client.create('/team', 'ab');
  await client.create(QUOTA);
  await client.create(`${QUOTA}/zookeeper_limits`, limits);
  await client.create(`${QUOTA}/zookeeper_stats`, 'count=0,bytes=0');
  const use = async () => `${(await client.getData(`${QUOTA}/zookeeper_stats`)).data}`;
  const createMany = () => Promise.allSettled(Array.from({ length: 10 }, (_, n) => client.create(`/team/${n}`, 'x')));
  return { server, client, use, createMany };
}

test('a soft quota refuses nothing, and is logged once', async () => {
  const { server, use, createMany } = await withQuota('count=3,bytes=-1');
  await createMany();
  expect(await use()).toBe('count=11,bytes=12');
  expect(server.logged).toEqual([expect.stringContaining('/team to 4 nodes, past its soft limit of 3')]);
});

test('a hard quota is not overshot by a pipeline, or by the steps of a multi', async () => {
  const { client, use, createMany } = await withQuota('count=-1,bytes=-1=;byteHardLimit=8;countHardLimit=4');
  const refusals = (await createMany()).flatMap((result) => (result.status === 'rejected' ? result.reason.code : []));
  expect(refusals).toEqual(Array(7).fill('QuotaExceeded'));
  const grow = (path: string) => ({ type: 'setData' as const, path, data: 'xyz' });
  await expect(client.multi([grow('/team/0'), grow('/team/1')])).rejects.toMatchObject({ code: 'QuotaExceeded' });
  expect(await use()).toBe('count=4,bytes=5');
  await client.multi([{ type: 'delete', path: '/team/2' }, grow('/team/0'), grow('/team/1')]);
  expect(await use()).toBe('count=3,bytes=8');
});

test('without enforceQuota, use is only counted', async () => {
  const { use, createMany } = await withQuota('count=-1,bytes=-1=;byteHardLimit=1;countHardLimit=1', false);
  await createMany();
  expect(await use()).toBe('count=11,bytes=12');
});
