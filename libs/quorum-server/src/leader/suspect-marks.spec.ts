import { SUSPECTS_PATH, suspectsPathOf } from '@quorate/client';
import { CreateMode, Op, Xid } from '@quorate/protocol';
import { clientOf, serve } from '../testing/fixture';
import { createRequest, request, Wire } from '../testing/wire';

/** A bare client that owns `path`, and another that follows the marks. */
async function registered(path: string, timeoutMs = 30_000) {
  const server = await serve({ minSessionTimeoutMs: 100 });
  const observer = await clientOf(server);
  for (const parent of ['/services', '/services/orders', '/locks']) await observer.create(parent);
  const events: string[] = [];
  let wake = () => {};
  const record = (event) => {
    events.push(`${event.type} ${event.path}`);
    wake();
  };
  await observer.watch(SUSPECTS_PATH, record, { recursive: true });
  const until = async (event: string) => {
    while (!events.includes(event)) await new Promise<void>((resolve) => (wake = resolve));
  };
  const { wire, session } = await Wire.open(server.port, { timeoutMs });
  await wire.send(createRequest(1, path, CreateMode.Ephemeral)).reply();
  const mark = `${suspectsPathOf('/services/orders')}/${session.sessionId.toString(16)}`;
  return { server, observer, wire, session, mark, events, until };
}

test('marks a session whose socket closes, keeps it alive, and clears the mark when it resumes', async () => {
  const { server, observer, wire, session, mark, until } = await registered('/services/orders/a');
  await wire.end();
  await until(`created ${mark}`);
  const { data, stat } = await observer.getData(mark);
  expect([String(data), stat.ephemeralOwner]).toEqual(['socket-lost', session.sessionId]);
  await Wire.open(server.port, session);
  await until(`deleted ${mark}`);
  expect(await observer.getChildren('/services/orders')).toEqual(['a']);
});

test('marks a silent session before it expires, and the mark goes with it', async () => {
  const { observer, mark, until } = await registered('/services/orders/a', 1500);
  await until(`created ${mark}`);
  await until(`deleted ${mark}`);
  expect(await observer.getChildren('/services/orders')).toEqual([]);
});

test('marks neither a session that closes itself nor one that has registered nothing', async () => {
  const { server, observer, wire, events } = await registered('/services/orders/a');
  await wire.send(request(Xid.Ping, Op.CloseSession)).reply();
  const holder = await Wire.open(server.port);
  await holder.wire.send(createRequest(1, '/locks/a', CreateMode.Ephemeral)).reply();
  await holder.wire.end();
  while (server.status().connectionCount > 1) await observer.sync('/');
  await observer.sync('/');
  expect(events).toEqual([]);
});

test('lets no client write a mark', async () => {
  const { observer, wire, mark, until } = await registered('/services/orders/a');
  await expect(observer.create(SUSPECTS_PATH)).rejects.toMatchObject({ code: 'NoAuth' });
  await wire.end();
  await until(`created ${mark}`);
  await expect(observer.delete(mark)).rejects.toMatchObject({ code: 'NoAuth' });
  await expect(observer.create(`${mark}0`)).rejects.toMatchObject({ code: 'NoAuth' });
});
