import { setTimeout as pause } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Op, Xid } from '@quorate/protocol';
import { clientOf, serve } from '../testing/fixture';
import { createRequest, request, Wire } from '../testing/wire';

const ping = request(Xid.Ping, Op.Ping);
const watchExists = (path: string) => request(1, Op.Exists, (out) => out.string(path).bool(true));
const restoreExists = (paths: string[]) =>
  request(-8, Op.SetWatches, (out) =>
    out
      .long(0)
      .int(0)
      .list(paths, (_, path) => out.string(path))
      .int(0),
  );

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await pause(10);
}

describe('100,000 watches', () => {
  const paths = Array.from({ length: 100_000 }, (_, index) => `/watched-${index}`);

  test('are restored across several frames, and fire', async () => {
    const server = await serve();
    const { wire } = await Wire.open(server.port);
    for (let from = 0; from < paths.length; from += 10_000) {
      expect(await wire.send(restoreExists(paths.slice(from, from + 10_000))).reply()).toMatchObject({ error: 0 });
    }
    expect(server.status().watchCount).toBe(100_000);
    const client = await clientOf(server);
    for (const path of [paths[0], paths[99_999]]) {
      await client.create(path);
      const { xid, body } = await wire.reply();
      expect([xid, body.int(), body.int(), body.string()]).toEqual([Xid.WatchEvent, 1, 3, path]);
    }
  });

  test('in one frame are refused, with the cause in the log, unless the limit is raised', async () => {
    const server = await serve();
    const frame = restoreExists(paths);
    expect(await (await Wire.open(server.port)).wire.send(frame).next()).toBeNull();
    expect(server.logged).toEqual([expect.stringContaining(`${frame.length - 4} bytes is outside the limit`)]);

    const raised = await serve({ maxFrameBytes: frame.length });
    expect(await (await Wire.open(raised.port)).wire.send(frame).reply()).toMatchObject({ error: 0 });
  });
});

test('connections that end with requests in flight leave no watch, and no memory, behind', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const heapBytes = () => (collectGarbage(), process.memoryUsage().heapUsed);
  const server = await serve({ maxClientCnxns: 0 });
  const [CONNECTIONS, WATCHES, PATH_BYTES] = [30, 100, 10_000];
  const churn = async (round: number) => {
    for (let number = 0; number < CONNECTIONS; number++) {
      const { wire } = await Wire.open(server.port);
      const watches = Array.from({ length: WATCHES }, (_, at) =>
        watchExists(`/${round}-${number}-${at}`.padEnd(PATH_BYTES, 'x')),
      );
      // Half of the watches wait behind a write, and so are due only after the connection has gone.
      const pipeline = watches.toSpliced(WATCHES / 2, 0, createRequest(2, `/${round}-${number}`));
      await wire.send(...pipeline).reply();
      if (number % 3 === 0) await wire.send(request(3, Op.CloseSession), ...watches).closed;
      else if (number % 3 === 1) wire.socket.resetAndDestroy();
      else wire.socket.end();
    }
    await until(() => server.status().connectionCount === 0);
    await (await clientOf(server)).close();
    expect(server.status().watchCount).toBe(0);
  };
  await churn(1);
  const baseline = heapBytes();
  await churn(2);
  expect(heapBytes() - baseline).toBeLessThan((CONNECTIONS * WATCHES * PATH_BYTES) / 10);
});

test('a watcher that stops reading is dropped at a bound, having missed no event, and others get them all', async () => {
  const server = await serve();
  const [writer, { wire: slow }] = [await clientOf(server), await Wire.open(server.port)];
  const path = '/'.padEnd(1_000_000, 'x');
  await writer.create(path);
  let heard = 0;
  await writer.watch('/', () => heard++, { recursive: true });
  await slow.send(request(1, Op.AddWatch, (out) => out.string('/').int(1))).reply();
  slow.socket.pause();

  const zxids: number[] = [];
  while (server.status().connectionCount === 2 && zxids.length < 200) {
    zxids.push((await writer.setData(path, '')).mzxid);
    // Pings keep its session alive, so only the bound can end it.
    slow.send(ping);
  }
  expect(server.logged).toContainEqual(expect.stringContaining('it does not read what it is sent'));
  expect(heard).toBe(zxids.length);

  slow.socket.resume();
  const received: number[] = [];
  for (let next; (next = await slow.reply()) !== null;) if (next.xid === Xid.WatchEvent) received.push(next.zxid);
  expect(received).toEqual(zxids.slice(0, received.length));
});
