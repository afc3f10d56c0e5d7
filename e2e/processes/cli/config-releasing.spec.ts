import { Quorate } from '@quorate/sdk';
import { z } from 'zod';
import { freePort } from '../../support/ports';
import { failure, useConfigCommands } from './config-fixture';

const { platform, config, json, valuesOf, write } = useConfigCommands();

test('drafts wait, show their conflicts, and are published together', async () => {
  await platform.publish('left', { baseRevision: 0, set: { a: '1', b: '1', c: '1' } });
  await json('set left a=mine b=mine --draft');
  await json('unset left c --draft');
  await json('set right a=1 --draft');
  await platform.publish('left', { baseRevision: 1, set: { a: 'theirs', b: 'theirs' } });
  expect(await json('draft list')).toMatchObject([{ context: 'left', editCount: 3 }, { context: 'right' }]);
  expect(await config('draft publish left right')).toMatchObject(failure(3, /a, b in left/));
  expect((await config('draft show left')).stdout).toMatch(/^a +1 +mine +theirs$/m);
  await json('draft keep left a');
  await json('draft discard left b');
  expect((await json('draft publish left right')).releases).toHaveLength(2);
  expect([await valuesOf('left'), await valuesOf('right')]).toEqual([{ a: 'mine', b: 'theirs' }, { a: '1' }]);
  await json('set right a=2 --draft');
  await json('draft discard right');
  expect(await json('draft list')).toEqual([]);
});

test('a protected context takes a proposal, and a second person', async () => {
  const { token } = await platform.addCaller('approver-1', [{ role: 'approver' }]);
  const second = { env: { QUORATE_TOKEN: token } };
  await platform.publish('guarded', { baseRevision: 0, set: { a: '1' } });
  await json('protect guarded');
  expect(await config('set guarded a=2')).toMatchObject(failure(4, /--propose/));
  const { proposal } = await json('set guarded a=2 --propose -m why');
  const withdrawn = (await json('set guarded a=3 --propose')).proposal;
  await json(`proposal reject ${withdrawn.id}`);
  expect(await json('proposal list guarded')).toMatchObject([{ id: proposal.id }]);
  expect((await config(`proposal show ${proposal.id}`, second)).stdout).toMatch(/why[^]*~ a: 1 -> 2/);
  expect((await config(`proposal approve ${proposal.id}`)).code).toBe(4);
  expect(await json(`proposal approve ${proposal.id}`, second)).toMatchObject({ status: 'published' });
  expect(await valuesOf('guarded')).toEqual({ a: '2' });
  expect((await config('unprotect guarded')).code).toBe(4);
});

describe('with two instances', () => {
  const services: Quorate[] = [];
  const retries: (() => string | undefined)[] = [];
  const seen = () => retries.map((read) => read());

  beforeAll(async () => {
    await platform.publish('orders', { baseRevision: 0, set: { retries: '1' } });
    const schema = z.object({ retries: z.coerce.number().int() });
    for (const id of ['a', 'b']) {
      const service = await Quorate.connect({ connect: platform.connectString, cacheDir: false, onError: () => {} });
      services.push(service);
      const live = await service.config({ app: 'orders', schema, id, metadata: { ring: id } });
      retries.push(() => live.current.get('retries'));
    }
  });
  afterAll(() => Promise.all(services.map((service) => service.close())));

  it('--wait succeeds only once all have applied the release', async () => {
    expect((await config('set orders retries=2 --min-instances 2')).stdout).toContain('2 of 2 applied revision 2');
    expect(seen()).toEqual(['2', '2']);
    expect(await config('acks orders --min-instances 3 --wait-timeout 1')).toMatchObject(failure(10, /2 of 3/));
  });

  it('--wait fails with the reason of a rejection, also when the job is run again', async () => {
    const { code, stdout, stderr } = await config('set orders retries=many --wait --json');
    expect([code, JSON.parse(stdout).status]).toEqual([9, 'published']);
    expect(JSON.parse(stderr).message).toMatch(/rejected revision 3 of orders: retries/);
    write({ 'ci/orders.yaml': 'retries: many' });
    for (const line of ['set orders retries=many', 'apply ci']) expect((await config(`${line} --wait`)).code).toBe(9);
    expect((await config('acks orders')).stdout).toMatch(/ rejected +2 +retries/);
    expect(await json('restore orders 2 --wait')).toMatchObject({ acks: [{ applied: 2 }] });
  });

  it('a canary reaches whom it selects, and is widened, promoted or aborted', async () => {
    const { canary } = await json('set orders retries=3 --canary-id a --wait');
    expect(seen()).toEqual(['3', '2']);
    expect((await config('canary show orders')).stdout).toMatch(/~ retries: 2 -> 3\n1 of 1 applied the canary/);
    await json('canary select orders --canary-percent 100 --min-instances 2');
    expect((await config('canary promote orders --id another')).code).toBe(3);
    await json(`canary promote orders --id ${canary.id} --wait`);
    await json('set orders retries=4 --canary-metadata ring=b --wait');
    expect(seen()).toEqual(['3', '4']);
    await json('canary abort orders');
    expect(await valuesOf('orders')).toEqual({ retries: '3' });
  });

  it('a canary that an instance rejects fails the command, with the reason', async () => {
    expect(await config('set orders retries=many --canary-id a --wait')).toMatchObject(failure(9, /retries/));
    expect(seen()[0]).toBe('3');
  });

  it('a canary that selects nobody proves nothing', async () => {
    await platform.publish('unused', { baseRevision: 0, set: { a: '1' } });
    expect(await config('set unused a=2 --canary-id nobody --wait-timeout 1')).toMatchObject(failure(10, /0 of 1/));
  });
});

test('webhooks are added, listed and removed', async () => {
  const { id, secret } = await json(
    `webhook add http://127.0.0.1:${await freePort()}/hook --app none --max-attempts 2`,
  );
  expect(await json('webhook list')).toMatchObject([{ id, app: 'none', maxAttempts: 2 }]);
  expect((await config('webhook list')).stdout).not.toContain(secret);
  await json(`webhook delete ${id}`);
  expect(await json('webhook list')).toEqual([]);
});
