import { once } from 'node:events';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { nodeClock, nodeDisk, nodeNetwork, nodeRandom } from '@quorate/host';
import { ErrorCode, Op, Xid } from '@quorate/protocol';
import { clientOf, serve } from '../testing/fixture';
import { createRequest, handshake, request, Wire } from '../testing/wire';
import { defaultMaxConnections, GREETING_TIMEOUT_MS } from './limits';

const ping = request(Xid.Ping, Op.Ping);
const watch = (op, path) => request(1, op, (out) => out.string(path).bool(true));
const addWatch = (path) => request(1, Op.AddWatch, (out) => out.string(path).int(0));
const range = (length) => Array.from({ length }, (_, index) => index);
const errorOf = async (wire, frame) => (await wire.send(frame).reply()).error;

test('a path may be 1,000 levels deep, and no more', async () => {
  const client = await clientOf(await serve());
  await Promise.all(range(1000).map((depth) => client.create('/a'.repeat(depth + 1))));
  await expect(client.create('/a'.repeat(1001))).rejects.toMatchObject({ code: 'BadArguments' });
  await expect(client.create(`${'/a'.repeat(1000)}/`, '', { sequential: true })).rejects.toMatchObject({
    code: 'BadArguments',
  });
  await client.create('/'.padEnd(50_000, 'long'));
});

test('a value may fill a frame, and a longer frame is refused before its bytes come', async () => {
  const server = await serve();
  const { wire } = await Wire.open(server.port);
  const setRoot = (bytes) => request(1, Op.SetData, (out) => out.string('/').buffer(Buffer.alloc(bytes)).int(-1));
  const largest = 0xfffff - (setRoot(0).length - 4);
  expect(await errorOf(wire, setRoot(largest))).toBe(0);
  expect(await wire.send(setRoot(largest + 1).subarray(0, 4)).next()).toBeNull();
  expect(server.logged).toEqual([expect.stringContaining('1048576 bytes is outside the limit of 1048575')]);
});

describe('watches', () => {
  test('a greedy connection is refused at half of the limit, and leaves the rest to others', async () => {
    const server = await serve({ maxWatches: 20 });
    const [{ wire }, other] = [await Wire.open(server.port), await Wire.open(server.port)];
    for (const at of range(10)) expect(await errorOf(wire, addWatch(`/${at}`))).toBe(0);
    const more = [watch(Op.Exists, '/none'), watch(Op.GetData, '/'), watch(Op.GetChildren, '/'), addWatch('/')];
    for (const frame of more) expect(await errorOf(wire, frame)).toBe(ErrorCode.QuotaExceeded);
    expect(server.logged).toContainEqual(expect.stringContaining('raise maxWatches'));
    expect(await errorOf(wire, addWatch('/0'))).toBe(0);
    expect(await errorOf(other.wire, watch(Op.GetData, '/'))).toBe(0);
    expect(server.status().watchCount).toBe(11);
  });

  test('a long path counts for more, and a watch that fires or is closed gives its room back', async () => {
    const server = await serve({ maxWatches: 20 });
    const client = await clientOf(server);
    const long = (name) => `/${name}`.padEnd(9 * 256, 'x');
    for (const round of range(3)) {
      const { wire } = await Wire.open(server.port);
      expect(await errorOf(wire, watch(Op.Exists, long(round)))).toBe(ErrorCode.NoNode);
      expect(await errorOf(wire, watch(Op.Exists, '/short'))).toBe(ErrorCode.QuotaExceeded);
      await client.create(long(round));
      expect(await wire.reply()).toMatchObject({ xid: Xid.WatchEvent });
      expect(await errorOf(wire, watch(Op.GetData, long(round)))).toBe(0);
      await wire.send(request(2, Op.CloseSession)).closed;
    }
  });

  test('on paths that are too long to hash are few', async () => {
    const { wire } = await Wire.open((await serve()).port);
    let held = 0;
    while ((await errorOf(wire, addWatch(`/${held}`.padStart(16_384, '/x')))) === 0) held++;
    expect(held).toBe(240);
  });

  test('a connection whose watches cannot all be restored is closed, rather than left to miss events', async () => {
    const server = await serve({ maxWatches: 20 });
    const { wire } = await Wire.open(server.port);
    const paths = (out) => out.list(range(11), (_, at) => out.string(`/${at}`));
    await wire.send(request(Xid.SetWatches, Op.SetWatches, (out) => paths(out.long(0).int(0)).int(0))).closed;
    expect(server.status()).toMatchObject({ watchCount: 0, sessionCount: 1 });
  });
});

test('past maxSessions no session opens, but one may resume, and one that closes makes room', async () => {
  const server = await serve({ maxSessions: 1 });
  const { session } = await Wire.open(server.port);
  expect((await Wire.open(server.port)).session).toBeNull();
  expect(server.logged).toEqual([expect.stringContaining('raise maxSessions')]);
  const resumed = await Wire.open(server.port, session);
  expect(resumed.session).toEqual(session);
  await resumed.wire.send(request(1, Op.CloseSession)).closed;
  expect((await Wire.open(server.port)).session).not.toBeNull();
});

describe('connections', () => {
  test('by default leave the member descriptors for its files and peers', () => {
    expect([1024, 20_000, 1_048_576, Infinity].map((limit) => defaultMaxConnections(limit))).toEqual([
      512, 18_976, 100_000, 100_000,
    ]);
  });

  test('are refused past maxCnxns', async () => {
    const server = await serve({ maxCnxns: 1 });
    await Wire.open(server.port);
    expect((await Wire.open(server.port)).session).toBeNull();
    expect(server.logged).toEqual([expect.stringContaining('raise maxCnxns')]);
  });

  test('that the lock-out keeps out are told apart in the log when they send a four-letter word', async () => {
    const listen = (address, accept) =>
      nodeNetwork.listen(address, (socket) =>
        accept(Object.assign(socket, { remote: { host: '192.0.2.1', port: 1 } })),
      );
    const host = { clock: nodeClock, disk: nodeDisk, network: { ...nodeNetwork, listen }, random: nodeRandom };
    const server = await serve({ lockOut: true }, host);
    expect(await new Wire(server.port).send(Buffer.from('srvr')).next()).toBeNull();
    expect(server.logged).toEqual([expect.stringContaining('the lock-out admits no four-letter word')]);
  });

  test('that the server has ended cannot be held open by sending on', async () => {
    const { port } = await serve();
    const sockets = [];
    while (sockets.length < 300) {
      const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true }).on('error', () => undefined);
      socket.resume().write('ruok');
      await once(socket, 'end');
      sockets.push(socket);
    }
    while (!sockets[0].destroyed) await nextTurn(sockets[0].write('.'));
    for (const socket of sockets) socket.destroy();
  });
});

describe('a client harms no other', () => {
  test('if it never finishes its handshake', async () => {
    let skippedMs = 0;
    const clock = { ...nodeClock, monotonicMs: () => nodeClock.monotonicMs() + skippedMs };
    const server = await serve({}, { clock, disk: nodeDisk, network: nodeNetwork, random: nodeRandom });
    const stalled = range(45).map((bytes) => new Wire(server.port).send(handshake().subarray(0, bytes)));
    const { wire } = await Wire.open(server.port);
    expect(await errorOf(wire, createRequest(1, '/during'))).toBe(0);
    // Bytes that trickle in do not put the deadline off.
    skippedMs = GREETING_TIMEOUT_MS / 2;
    stalled[10].send(Buffer.of(0));
    expect(await errorOf(wire, ping)).toBe(0);
    skippedMs = GREETING_TIMEOUT_MS + 1;
    await Promise.all(stalled.map(({ closed }) => closed));
    expect(await errorOf(wire, createRequest(2, '/after'))).toBe(0);
    expect(server.status()).toMatchObject({ connectionCount: 1, sessionCount: 1 });
  });

  test('if it announces a large handshake', async () => {
    const server = await serve();
    expect(await new Wire(server.port).send(Buffer.from('00000401', 'hex')).next()).toBeNull();
    expect(server.logged).toEqual([expect.stringContaining('1025 bytes is outside the limit of 1024')]);
  });

  test.each([
    ['never finishes its frames', () => createRequest(1, '/'.padEnd(1_000_000, 'x')).subarray(0, -1)],
    ['stops reading', () => Buffer.concat(range(100).map(() => watch(Op.GetData, '/large')))],
  ])('if it %s on many connections', async (_, bytes) => {
    const server = await serve({ maxBufferedBytes: 1_500_000 });
    const client = await clientOf(server);
    await client.create('/large', Buffer.alloc(1_000_000));
    const wires = await Promise.all(range(30).map(async () => (await Wire.open(server.port)).wire));
    for (const wire of wires) wire.send(bytes()).socket.pause();
    const states = [];
    client.onStateChange((state) => states.push(state));
    while (server.status().connectionCount > 15) await client.sync();
    expect(server.logged).toContainEqual(expect.stringContaining('exceed maxBufferedBytes'));
    expect([states, server.status().sessionCount]).toEqual([[], 31]);
    for (const wire of wires) wire.socket.destroy();
  });

  test('if it pipelines reads that are slow to work out', async () => {
    const server = await serve();
    const client = await clientOf(server);
    await Promise.all(range(10_000).map((at) => client.create(`/${at}`)));
    const count = request(2, Op.GetAllChildrenNumber, (out) => out.string('/'));
    const { wire } = await Wire.open(server.port);
    await wire.send(createRequest(1, '/first'), ...range(2000).map(() => count), createRequest(3, '/last')).reply();
    expect(await client.countDescendants('/zookeeper')).toBe(2);
    expect(await client.exists('/last')).toBeNull();
    for (let left = 2000; left > 0; left--) expect((await wire.reply()).body.int()).toBe(10_004);
    expect(await wire.reply()).toMatchObject({ xid: 3, error: 0 });
  });
});
