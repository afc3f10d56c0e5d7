import { startExample } from '../support/example';
import { tempDir } from '../support/files';
import { waitUntil } from '../support/wait';
import type { Harness } from './harness';
import { release } from './sdk-config';

export function describeExample(harness: Harness) {
  it('runs two example services that see each other, follow a release and leave on SIGTERM', async () => {
    await release(harness, 'application', { greeting: 'Hi' });
    const cache = tempDir('lists');
    harness.cleanUp(cache.remove);
    const start = async () => {
      const env = { QUORATE_CACHE_DIR: cache.path };
      const example = await startExample({ connectString: harness.connectString(), profile: 'prod', env });
      harness.cleanUp(example.kill);
      return example;
    };
    const [first, second] = [await start(), await start()];
    expect(await first.greeting()).toBe('Hi');
    expect(await second.instances()).toMatchObject(
      [first, second].map(({ id, port }) => ({ id, port, address: '127.0.0.1', status: 'up' })),
    );
    await release(harness, 'orders,prod', { greeting: 'Grüß dich' });
    for (const example of [first, second]) {
      await waitUntil('it greets anew', async () => (await example.greeting()) === 'Grüß dich');
    }
    const pick = async () => (await (await fetch(`${first.url}/pick`)).json()).id;
    expect([await pick(), await pick()].sort()).toEqual([first.id, second.id].sort());
    await first.stop();
    expect(await harness.admin.getChildren('/services/orders')).toEqual([second.id]);
    await waitUntil('the other has noticed', async () => (await second.instances()).length === 1);
  });
}
