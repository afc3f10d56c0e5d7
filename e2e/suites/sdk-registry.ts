import { digestIdentity, ensurePath, Permission } from '@quorate/client';
import { encodeInstance, type InstanceChanges, Quorate } from '@quorate/sdk';
import { waitUntil } from '../support/wait';
import { type Harness, SHORT_SESSION_MS, untilState, whileCutOff } from './harness';

const orders = { service: 'orders', address: '10.0.0.5', port: 8080 };
const record = (id: string) => encodeInstance({ ...orders, id, secure: false, metadata: {}, registeredAt: 1 });

export function describeRegistry(harness: Harness) {
  const ownerOf = async (id: string) => (await harness.admin.exists(`/services/orders/${id}`))?.ephemeralOwner;

  describe('registry', () => {
    it('tells subscribers of an instance that joins, changes and leaves', async () => {
      const list = await (await harness.sdk()).discover('orders');
      const changes: InstanceChanges[] = [];
      list.onChange((change) => changes.push(change));
      const registration = await (await harness.sdk()).register({ ...orders, metadata: { zone: 'a' } });
      await waitUntil('it is listed', () => list.up.length === 1);
      expect(list.up).toMatchObject([{ ...orders, id: registration.instance.id, metadata: { zone: 'a' } }]);
      await registration.setMetadata({ instance_status: 'OUT_OF_SERVICE' });
      await waitUntil('it is out of service', () => list.up.length === 0);
      expect(list.all).toMatchObject([{ status: 'draining' }]);
      await registration.deregister();
      await waitUntil('it has left', () => list.all.length === 0);
      expect(changes.map(({ added, updated, removed }) => [added.length, updated.length, removed.length])).toEqual([
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ]);
    });

    it('hears of instances again after the empty service was removed', async () => {
      const quorate = await harness.sdk();
      const list = await quorate.discover('orders');
      await (await quorate.register(orders)).deregister();
      await waitUntil('the service is removed', async () => (await harness.admin.exists('/services/orders')) === null);
      await quorate.register({ ...orders, id: 'back' });
      await waitUntil('it is listed', () => list.up[0]?.id === 'back');
    });

    it('registers again after a lost session, with its latest metadata', async () => {
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy, sessionTimeoutMs: SHORT_SESSION_MS });
      const registration = await quorate.register({ ...orders, id: 'a' });
      const firstSession = quorate.client.sessionId;
      proxy.cut('partition');
      await expect(registration.setMetadata({ version: '2' })).rejects.toThrow('no server has answered');
      proxy.cut();
      await waitUntil('it is back', async () => ![undefined, firstSession].includes(await ownerOf('a')));
      expect((await quorate.discover('orders')).up).toMatchObject([{ id: 'a', metadata: { version: '2' } }]);
      expect(harness.errors).toEqual([]);
    });

    it("replaces an earlier process's entry with no gap, and that process does not take it back", async () => {
      const [older, newer] = [await harness.sdk(), await harness.sdk()];
      await older.register({ ...orders, id: 'a' });
      const list = await (await harness.sdk()).discover('orders');
      const sizes: number[] = [];
      list.onChange(() => sizes.push(list.up.length));
      await newer.register({ ...orders, id: 'a', port: 9090 });
      await waitUntil('the older one notices', () => harness.errors.length > 0);
      expect(harness.errors[0].message).toMatch(/taken over.*its own id/);
      await older.close();
      expect(await ownerOf('a')).toBe(newer.client.sessionId);
      await waitUntil('the new port is listed', () => list.up[0].port === 9090);
      expect(sizes).toEqual([1]);
    });

    it('comes back when its znode is deleted, but leaves an edit alone', async () => {
      const quorate = await harness.sdk();
      await quorate.register({ ...orders, id: 'a' });
      await harness.admin.delete('/services/orders/a');
      await waitUntil('it is back', () => ownerOf('a'));
      await harness.admin.setData('/services/orders/a', JSON.stringify({ ...orders, enabled: false }));
      const list = await quorate.discover('orders');
      await quorate.register({ ...orders, id: 'b' });
      expect(list.all.find(({ id }) => id === 'a').status).toBe('draining');
    });

    it('stays deregistered when that happened in an outage', async () => {
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy });
      const registration = await quorate.register({ ...orders, id: 'a' });
      let left: Promise<void>;
      await whileCutOff(quorate.client, proxy, async () => void (left = registration.deregister()));
      await left;
      await whileCutOff(quorate.client, proxy, async () => undefined);
      await quorate.register({ ...orders, id: 'b' });
      expect(await harness.admin.getChildren('/services/orders')).toEqual(['b']);
    });

    it('registers once, though the reply is lost', async () => {
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy });
      proxy.muteOn = orders.address;
      const registered = quorate.register({ ...orders, id: 'a' });
      const { czxid } = await waitUntil('it is created', () => harness.admin.exists('/services/orders/a'));
      proxy.cut();
      await registered;
      expect(await harness.admin.exists('/services/orders/a')).toMatchObject({
        czxid,
        ephemeralOwner: quorate.client.sessionId,
      });
    });

    it('keeps its list in an outage, marked stale', async () => {
      await (await harness.sdk()).register({ ...orders, id: 'a' });
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy, sessionTimeoutMs: SHORT_SESSION_MS });
      const list = await quorate.discover('orders');
      proxy.cut('partition');
      await untilState(quorate.client, 'lost');
      await (await harness.sdk()).register({ ...orders, id: 'b' });
      expect([list.stale, list.up.length]).toEqual([true, 1]);
      proxy.cut();
      await waitUntil('it has caught up', () => !list.stale);
      expect(list.up.map(({ id }) => id)).toEqual(['a', 'b']);
    });

    it('flags registrations that it cannot read, and lists the others', async () => {
      const { admin } = harness;
      await ensurePath(admin, '/services/orders');
      await admin.create('/services/orders/good', record('good'));
      await admin.create('/services/orders/broken', '{"address":');
      await admin.create('/services/orders/hidden', record('hidden'), {
        acl: [{ ...digestIdentity('ann', 'secret'), perms: Permission.All }],
      });
      const list = await (await harness.sdk()).discover('orders');
      expect(list.up).toMatchObject([{ id: 'good', sessionId: null }]);
      expect(list.problems.map(({ id }) => id).sort()).toEqual(['broken', 'hidden']);
    });

    it('reads only the newcomer when an instance joins a large service', async () => {
      const { admin } = harness;
      await ensurePath(admin, '/services/orders');
      await Promise.all(
        Array.from({ length: 2000 }, (_, id) => admin.create(`/services/orders/${id}`, record(`${id}`))),
      );
      const proxy = await harness.proxy();
      const list = await (await harness.sdk({ via: proxy })).discover('orders');
      proxy.sent.length = 0;
      await admin.create('/services/orders/new', record('new'));
      await waitUntil('it is listed', () => list.up.length === 2001);
      expect(
        Buffer.concat(proxy.sent)
          .toString('latin1')
          .match(/\/services[\w/]*/g),
      ).toEqual(['/services/orders/new']);
    });

    it('takes a bare connect string', async () => {
      const quorate = await Quorate.connect(harness.connectString());
      harness.cleanUp(() => quorate.close());
      await quorate.register({ ...orders, id: 'a' });
      expect(await ownerOf('a')).toBe(quorate.client.sessionId);
    });

    it('says why it cannot register or discover', async () => {
      const quorate = await harness.sdk();
      await harness.admin.create('/services');
      await harness.admin.create('/services/orders', '', {
        acl: [{ ...digestIdentity('ann', 'x'), perms: Permission.All }],
      });
      await expect(quorate.register(orders)).rejects.toThrow(/Cannot register orders.*trusted networks/);
      await expect(quorate.discover('orders')).rejects.toMatchObject({ code: 'NoAuth' });
      await expect(quorate.register({ ...orders, service: 'a/b' })).rejects.toThrow('Invalid service name "a/b"');
      await expect(quorate.register({ ...orders, port: 0 })).rejects.toThrow('Invalid port 0');
      await expect(quorate.register({ ...orders, address: 'http://host' })).rejects.toThrow('without a scheme');
    });
  });
}
