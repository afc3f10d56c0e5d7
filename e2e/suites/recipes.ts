import { once } from 'node:events';
import {
  Barrier,
  Counter,
  Group,
  LeaderElection,
  Lock,
  type Members,
  ReadWriteLock,
  uniqueName,
  WorkQueue,
} from '@quorate/client';
import { waitUntil } from '../support/wait';
import { type Harness, losingReply, SHORT_SESSION_MS, untilState, whileCutOff } from './harness';

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

export function describeRecipes(harness: Harness) {
  const untilInLine = (count: number, path = '/lock') =>
    waitUntil(`${count} are in line`, async () => (await harness.admin.getChildren(path)).length === count);

  describe('locks', () => {
    it('have one holder at a time, with rising tokens', async () => {
      await harness.admin.create('/total', '0');
      const tokens: number[] = [];
      await times(4, async () => {
        const client = await harness.client();
        const addOne = async ({ token }) => {
          tokens.push(token);
          await client.setData('/total', `${Number((await client.getData('/total')).data) + 1}`);
        };
        await times(10, () => new Lock(client, '/a/lock').run(addOne));
      });
      expect(`${(await harness.admin.getData('/total')).data}`).toBe('40');
      expect(tokens).toEqual([...new Set(tokens)].sort((first, second) => first - second));
    });

    it('wake only the next in line', async () => {
      const lock = new Lock(harness.admin, '/lock');
      const first = await lock.acquire();
      const second = lock.acquire();
      await untilInLine(2);
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      const third = new Lock(client, '/lock').acquire();
      const requests = () => Buffer.concat(proxy.sent).toString('latin1').split('/lock').length - 1;
      await waitUntil('it has created, listed and watched', () => requests() === 3);
      await first.release();
      const next = await second;
      await client.sync();
      await client.sync();
      expect(requests()).toBe(3);
      await next.release();
      expect((await third).signal.aborted).toBe(false);
    });

    it('find their znode again after a lost reply, leaving no orphan', async () => {
      await harness.admin.create('/lock');
      const proxy = await harness.proxy();
      const lock = new Lock(await harness.client({ via: proxy }), '/lock');
      const hold = await losingReply(
        proxy,
        () => lock.acquire(),
        () => untilInLine(1),
      );
      expect(await harness.admin.getChildren('/lock')).toEqual([expect.stringMatching(/lock-0000000000$/)]);
      await losingReply(proxy, hold.release, () => untilInLine(0));
      expect(hold.signal.aborted).toBe(true);
    });

    it('leave the line when the wait is aborted, also in an outage', async () => {
      await new Lock(harness.admin, '/lock').acquire();
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      const controller = new AbortController();
      const waiting = new Lock(client, '/lock').acquire(controller);
      await untilInLine(2);
      await whileCutOff(client, proxy, async () => {
        controller.abort(new Error('enough'));
        await expect(waiting).rejects.toThrow('enough');
      });
      await untilInLine(1);
    });

    it('outlast a quick reconnect, and abort in a partition before anyone else acquires', async () => {
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy, sessionTimeoutMs: 2 * SHORT_SESSION_MS });
      const hold = await new Lock(client, '/lock').acquire();
      await whileCutOff(client, proxy, async () => undefined);
      expect(hold.signal.aborted).toBe(false);
      proxy.mode = 'partition';
      const next = await new Lock(harness.admin, '/lock').acquire();
      expect([hold.signal.aborted, next.token > hold.token]).toEqual([true, true]);
      await hold.release();
    });

    it('abort when the client closes, or their znode is deleted', async () => {
      const client = await harness.client();
      const deleted = await new Lock(client, '/lock').acquire();
      const aborted = once(deleted.signal, 'abort');
      await harness.admin.delete(`/lock/${(await harness.admin.getChildren('/lock'))[0]}`);
      await aborted;
      const closed = await new Lock(client, '/lock').acquire();
      const waiting = new Lock(client, '/lock').acquire().catch(({ code }) => code);
      await untilInLine(2);
      void client.close();
      expect([closed.signal.aborted, await waiting]).toEqual([true, 'Closed']);
    });

    it('keep waiting through a lost session', async () => {
      const first = await new Lock(harness.admin, '/lock').acquire();
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy, sessionTimeoutMs: SHORT_SESSION_MS });
      const waiting = new Lock(client, '/lock').acquire();
      await untilInLine(2);
      proxy.cut('partition');
      await untilState(client, 'lost');
      proxy.cut();
      await first.release();
      expect((await waiting).signal.aborted).toBe(false);
      const [name, ...others] = await harness.admin.getChildren('/lock');
      expect([(await harness.admin.exists(`/lock/${name}`)).ephemeralOwner, others]).toEqual([client.sessionId, []]);
    });

    it('let readers share, and no later reader overtake a writer', async () => {
      const lock = new ReadWriteLock(harness.admin, '/lock');
      const readers = await times(2, () => lock.read.acquire());
      const order: string[] = [];
      const writing = lock.write.run(() => order.push('writer'));
      await untilInLine(3);
      const reading = lock.read.run(() => order.push('late reader'));
      await untilInLine(4);
      await readers[1].release();
      order.push('last reader releases');
      await Promise.all([readers[0].release(), writing, reading]);
      expect(order).toEqual(['last reader releases', 'writer', 'late reader']);
    });
  });

  describe('other recipes', () => {
    it('elect the next candidate when the leader goes', async () => {
      const client = await harness.client();
      await new LeaderElection(client, '/election', 'ann').acquire();
      const election = new LeaderElection(harness.admin, '/election', 'bob');
      const leading = election.acquire();
      await untilInLine(2, '/election');
      expect(await election.candidates()).toEqual(['ann', 'bob']);
      await client.close();
      await leading;
      expect(await election.candidates()).toEqual(['bob']);
    });

    it('tell a group who is there', async () => {
      let members: Members;
      await new Group(harness.admin, '/group').watch((now) => (members = now));
      expect(members.size).toBe(0);
      const group = new Group(await harness.client(), '/group');
      const [ann] = await Promise.all([group.join('ann'), group.join('bob', 'here')]);
      await expect(group.join('bob')).rejects.toThrow('already in use');
      await ann.remove();
      await waitUntil('only bob is left', () => String([...members]) === 'bob,here');
    });

    it('hold waiters at a barrier until it is lowered, even briefly', async () => {
      const { admin } = harness;
      const barrier = new Barrier(admin, '/barrier');
      await barrier.wait();
      await barrier.raise();
      const passed = jest.fn();
      const waiting = barrier.wait().then(passed);
      await admin.setData('/barrier', 'still up');
      await admin.sync();
      expect(passed).not.toHaveBeenCalled();
      await Promise.all([barrier.lower(), admin.create('/barrier')]);
      await waiting;
    });

    it('count each addition once', async () => {
      const values = await times(4, async () => {
        const counter = new Counter(await harness.client(), '/counters/a');
        return times(10, () => counter.add());
      });
      expect(new Set(values.flat()).size).toBe(40);
      const counter = new Counter(harness.admin, '/counters/a');
      expect([await counter.add(-42), await counter.get()]).toEqual([-2, -2]);
      await expect(counter.add(0.5)).rejects.toThrow('only integers');
    });

    it('give no name twice', async () => {
      const names = await times(20, () => uniqueName(harness.admin, '/names/worker'));
      expect(names.sort()).toEqual(Array.from({ length: 20 }, (_, index) => `worker-${index + 1}`).sort());
    });

    it('deliver queued items in order, each to one consumer', async () => {
      const queue = new WorkQueue(harness.admin, '/queue');
      const consumed = times(3, async () => {
        const consumer = new WorkQueue(await harness.client(), '/queue');
        const numbers: number[] = [];
        while (numbers.length < 10) {
          const item = await consumer.take();
          expect(await item.done()).toBe(true);
          numbers.push(Number(item.data));
        }
        return numbers;
      });
      await times(30, (index) => queue.put(`${index}`));
      const shares = await consumed;
      expect(new Set(shares.flat()).size).toBe(30);
      for (const share of shares) expect(share).toEqual(share.toSorted((first, second) => first - second));
    });

    it('lose no queued item to a lost reply, a release or a consumer that dies', async () => {
      const queue = new WorkQueue(harness.admin, '/queue');
      await queue.put('job');
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      const consumer = new WorkQueue(client, '/queue');
      await (await consumer.take()).release();
      await consumer.take();
      const redelivered = queue.take();
      await client.close();
      expect(`${(await redelivered).data}`).toBe('job');
      await (await redelivered).done();

      await Promise.all([queue.put('a'), queue.put('b')]);
      const other = new WorkQueue(await harness.client({ via: proxy }), '/queue');
      await other.take();
      const item = await losingReply(
        proxy,
        () => other.take(),
        () => untilInLine(2, '/queue/claims'),
      );
      expect([`${item.data}`, await item.done()]).toEqual(['b', true]);
    });
  });
}
