import { digestCredential, digestIdentity, OPEN_ACL, Permission, TreeCache, type WatchEvent } from '@quorate/client';
import { waitUntil } from '../support/wait';
import { type Harness, whileCutOff } from './harness';

function recorder() {
  const events: string[] = [];
  return { events, watch: ({ type, path }: WatchEvent) => void events.push(`${type} ${path}`) };
}

export function describeWatches(harness: Harness) {
  describe('watches', () => {
    it('fires a one-shot watch once, before the reply that shows the change', async () => {
      const client = harness.admin;
      const { events, watch } = recorder();
      await client.exists('/a', { watch });
      await client.getChildren('/', { watch });
      await client.create('/a');
      expect(events).toEqual(['created /a', 'childrenChanged /']);
      await client.getData('/a', { watch });
      await client.setData('/a', '1');
      await client.setData('/a', '2');
      await client.getData('/a', { watch });
      await client.getChildren('/a', { watch });
      await client.delete('/a');
      expect(events.slice(2)).toEqual(['dataChanged /a', 'deleted /a']);
    });

    it('runs a watcher after the code that awaits its read, also when both arrive together', async () => {
      const client = harness.admin;
      const order: string[] = [];
      const read = async () => {
        await client.getData('/', { watch: () => order.push('event') });
        order.push('read');
      };
      await Promise.all([read(), client.setData('/', 'x').then(() => order.push('write'))]);
      expect(order).toEqual(['read', 'event', 'write']);
    });

    it('keeps persistent and recursive watches until they are closed', async () => {
      const client = harness.admin;
      const [plain, deep] = [recorder(), recorder()];
      const watches = [await client.watch('/a', plain.watch), await client.watch('/', deep.watch, { recursive: true })];
      await client.create('/a');
      await client.create('/a/b');
      await client.setData('/a/b', 'x');
      await client.delete('/a/b');
      for (const watch of watches) watch.close();
      await client.delete('/a');
      expect(plain.events).toEqual(['created /a', 'childrenChanged /a', 'childrenChanged /a']);
      expect(deep.events).toEqual(['created /a', 'created /a/b', 'dataChanged /a/b', 'deleted /a/b']);
    });

    it.each([false, true])(
      'lets a one-shot watch share a path with a lasting one (recursive: %s)',
      async (recursive) => {
        const client = harness.admin;
        const [lasting, once] = [recorder(), recorder()];
        const watch = await client.watch('/', lasting.watch, { recursive });
        await client.getData('/', once);
        await client.setData('/', '1');
        await client.setData('/', '2');
        const pending = client.getData('/', once);
        watch.close();
        await pending;
        await client.setData('/', '3');
        expect([lasting.events.length, once.events.length]).toEqual([2, 2]);
      },
    );

    it('keeps a persistent watch that one-shot watches follow in the same pipeline', async () => {
      const client = harness.admin;
      const [plain, data, child] = [recorder(), recorder(), recorder()];
      await Promise.all([client.watch('/', plain.watch), client.getData('/', data), client.getChildren('/', child)]);
      await Promise.all([client.setData('/', '1'), client.create('/a'), client.setData('/', '2'), client.delete('/a')]);
      expect(plain.events).toEqual(['dataChanged /', 'childrenChanged /', 'dataChanged /', 'childrenChanged /']);
      expect([data.events, child.events]).toEqual([['dataChanged /'], ['childrenChanged /']]);
    });

    it('restores identities and watches after a reconnect, and reports what was missed', async () => {
      const { admin } = harness;
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      await client.addAuth('digest', 'ann:secret');
      await client.create('/private', '', { acl: [{ ...digestIdentity('ann', 'secret'), perms: Permission.All }] });
      await Promise.all(['/changed', '/deleted', '/quiet'].map((path) => admin.create(path)));
      const { events, watch } = recorder();
      await Promise.all(['/changed', '/deleted', '/quiet', '/new'].map((path) => client.exists(path, { watch })));
      await client.getChildren('/', { watch });
      await client.watch('/tree', watch, { recursive: true });

      await whileCutOff(client, proxy, () =>
        Promise.all([admin.setData('/changed', 'x'), admin.delete('/deleted'), admin.create('/new')]),
      );
      await client.getData('/private');
      expect(events.splice(0).sort()).toEqual([
        'childrenChanged /',
        'created /new',
        'dataChanged /changed',
        'deleted /deleted',
        'resync /tree',
      ]);
      await client.setData('/quiet', 'x');
      await client.create('/tree');
      expect(events).toEqual(['dataChanged /quiet', 'created /tree']);
    });

    it('restores more watches than fit in one frame', async () => {
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      const { events, watch } = recorder();
      const paths = Array.from({ length: 3000 }, (_, index) => `/${'long-name-'.repeat(50)}${index}`);
      await Promise.all(paths.map((path) => client.exists(path, { watch })));
      await whileCutOff(client, proxy, () => harness.admin.create(paths[0]));
      await client.create(paths[2999]);
      expect(events).toEqual([`created ${paths[0]}`, `created ${paths[2999]}`]);
    });
  });

  describe('tree cache', () => {
    const text = (cache: TreeCache) =>
      Object.fromEntries([...cache.nodes].map(([path, { data }]) => [path, `${data}`]));

    it('follows a subtree to a depth, through its deletion and return', async () => {
      const { admin } = harness;
      const cache = await TreeCache.open(await harness.client(), '/a', { depth: 1 });
      await Promise.all([admin.create('/a', '1'), admin.create('/a/b', '2'), admin.create('/a/b/c', '3')]);
      await cache.sync();
      expect(text(cache)).toEqual({ '/a': '1', '/a/b': '2' });
      expect([...cache.children('/a')]).toEqual(['b']);
      await Promise.all(['/a/b/c', '/a/b', '/a'].map((path) => admin.delete(path)));
      await cache.sync();
      expect(text(cache)).toEqual({});
      await admin.create('/a', '4');
      await cache.sync();
      expect(text(cache)).toEqual({ '/a': '4' });
    });

    it('is stale while cut off, and then reports just what it missed', async () => {
      const { admin } = harness;
      await Promise.all(['/same', '/changed', '/deleted'].map((path) => admin.create(path)));
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      let changed: string[] = [];
      const cache = await TreeCache.open(client, '/', {
        onChange: (changes) => (changed = changes.map(({ path }) => path)),
      });
      await whileCutOff(client, proxy, async () => {
        await Promise.all([admin.setData('/changed', 'x'), admin.delete('/deleted'), admin.create('/new')]);
        expect(cache.stale).toBe(true);
      });
      await cache.sync();
      expect(cache.stale).toBe(false);
      expect(changed.sort()).toEqual(['/changed', '/deleted', '/new']);
    });

    it('names a znode that it may not read, and reads it once it may', async () => {
      const owner = await harness.client({ auth: [digestCredential('ann', 'secret')] });
      await owner.create('/private', 'x', { acl: [{ ...digestIdentity('ann', 'secret'), perms: Permission.All }] });
      await owner.create('/private/child', 'y');
      const cache = await TreeCache.open(await harness.client(), '/');
      expect([...cache.denied]).toEqual(['/private']);
      await owner.setAcl('/private', OPEN_ACL);
      await waitUntil('it is read', () => cache.denied.size === 0);
      expect(text(cache)).toEqual({ '/': '', '/private': 'x', '/private/child': 'y' });
    });
  });
}
