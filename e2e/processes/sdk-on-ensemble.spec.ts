import { connect, Lock } from '@quorate/client';
import { Quorate } from '@quorate/sdk';
import { release } from '../suites/sdk-config';
import { untilState } from '../suites/harness';
import { type Ensemble, startEnsemble } from '../support/ensemble';
import { waitUntil } from '../support/wait';

let ensemble: Ensemble;
const opened: { close(): Promise<void> }[] = [];

async function sdk(sessionTimeoutMs = 10_000) {
  const quorate = await Quorate.connect({ connect: ensemble.connectString, sessionTimeoutMs, cacheDir: false });
  opened.push(quorate);
  return quorate;
}

afterEach(async () => {
  await Promise.all(opened.splice(0).map((one) => one.close()));
  await ensemble.stop();
});

it('keeps its session, its entry, its lock and its config while each member in turn is killed', async () => {
  ensemble = await startEnsemble();
  const quorate = await sdk(30_000);
  await quorate.register({ service: 'orders', port: 80 });
  const hold = await new Lock(quorate.client, '/lock').acquire();
  const config = await quorate.config({ app: 'orders' });
  const [entry] = (await quorate.discover('orders')).up;
  for (const member of ensemble.members) {
    await member.kill();
    await ensemble.leader();
    const admin = await connect(ensemble.connectString);
    await release({ admin }, 'orders', { killed: `${member.id}` }).finally(() => admin.close());
    await waitUntil('the release arrives', () => config.current.getNumber('killed') === member.id);
    await member.start();
  }
  expect((await (await sdk()).discover('orders')).up).toEqual([entry]);
  expect(hold.signal.aborted).toBe(false);
});

it('never shows an empty list through an outage of the whole ensemble that outlasts every session', async () => {
  ensemble = await startEnsemble({ config: ['minSessionTimeout=1000'] });
  const [provider, consumer] = [await sdk(3000), await sdk(3000)];
  await provider.register({ service: 'orders', port: 80 });
  const list = await consumer.discover('orders');
  // The consumer's member may not have applied the registration yet.
  const { sessionId } = await waitUntil('it is listed', () => list.up[0]);
  const sizes: number[] = [];
  list.onChange(() => sizes.push(list.up.length));
  await Promise.all(ensemble.members.map((member) => member.kill()));
  await Promise.all([untilState(provider.client, 'lost'), untilState(consumer.client, 'lost')]);
  await Promise.all(ensemble.members.map((member) => member.start()));
  await waitUntil('it is registered in a new session', () => !list.stale && list.up[0].sessionId !== sessionId);
  expect(sizes).toEqual([1]);
});
