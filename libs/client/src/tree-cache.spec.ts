import { ErrorCode, EventType, StatAt } from '@quorate/protocol';
import { Client } from './client';
import { ScriptedHost } from './testing/scripted-host';
import { TreeCache } from './tree-cache';

const EMPTY_NODE = Buffer.alloc(4 + StatAt.End);

async function openCache(options = {}) {
  const host = new ScriptedHost();
  const client = new Client('a', { host, sessionTimeoutMs: 600_000 });
  host.socket.accept();
  const answer = async (reply = {}) => {
    await host.advance();
    host.socket.reply(reply);
    await host.advance();
  };
  const opening = TreeCache.open(client, '/root', options);
  await answer();
  await answer({ body: EMPTY_NODE });
  return { host, client, answer, cache: await opening };
}

it('notices that it has been shut out, which no event tells it', async () => {
  const { host, answer, cache } = await openCache();
  await host.advance(30_000);
  await answer({ body: EMPTY_NODE });
  expect([cache.denied.size, host.socket.requests.length]).toEqual([0, 0]);
  await host.advance(30_000);
  await answer({ error: ErrorCode.NoAuth });
  await answer({ error: ErrorCode.NoAuth });
  expect([...cache.denied]).toEqual(['/root']);
});

it('keeps its znodes and no timer when its client closes', async () => {
  const { host, client, answer, cache } = await openCache();
  await Promise.all([client.close(), answer()]);
  expect([cache.stale, cache.nodes.size, host.timers.size]).toEqual([true, 1, 0]);
});

it('shows a deletion that must come last together with the rest of its transaction', async () => {
  const updates: string[][] = [];
  const { host, answer } = await openCache({
    deletedLast: (path) => path === '/root/mark',
    onChange: (changes) => updates.push(changes.map(({ path, after }) => `${after ? '+' : '-'}${path}`)),
  });
  host.socket.event(EventType.NodeCreated, '/root/mark', 2);
  host.socket.event(EventType.NodeCreated, '/root/entry', 2);
  await answer({ body: EMPTY_NODE });
  await answer({ body: EMPTY_NODE });
  updates.length = 0;

  host.socket.event(EventType.NodeDeleted, '/root/mark', 3);
  await host.advance();
  host.socket.event(EventType.NodeDeleted, '/root/entry', 3);
  await answer({ error: ErrorCode.NoNode });
  // Writes that never cease must not keep it waiting.
  host.socket.event(EventType.NodeCreated, '/root/other', 4);
  await answer({ error: ErrorCode.NoNode });
  expect(updates).toEqual([['-/root/mark', '-/root/entry']]);
});
