import {
  digestCredential,
  digestIdentity,
  fourLetterWord,
  MEMBERS_PATH,
  Permission,
  SESSIONS_PATH,
} from '@quorate/client';
import { CreateMode, ErrorCode, Op, Xid } from '@quorate/protocol';
import { once } from 'node:events';
import { clientOf, serve } from '../testing/fixture';
import { createRequest, frame, handshake, request, Wire } from '../testing/wire';

const ping = request(Xid.Ping, Op.Ping);
const getData = (xid, path, watch = false) => request(xid, Op.GetData, (out) => out.string(path).bool(watch));
const setData = (xid, path, data) => request(xid, Op.SetData, (out) => out.string(path).string(data).int(-1));

describe('the handshake', () => {
  test('clamps the timeout, and echoes the read-only byte only if it was sent', async () => {
    const { port } = await serve({ tickTimeMs: 1000 });
    expect((await Wire.open(port, { timeoutMs: 1 })).session).toMatchObject({ timeoutMs: 2000, readOnly: false });
    const { session } = await Wire.open(port, { timeoutMs: 1e9, readOnly: undefined });
    expect(session).toMatchObject({ timeoutMs: 20_000, readOnly: undefined });
  });

  test('resumes a session, and closes the connection that had it', async () => {
    const { port } = await serve();
    const first = await Wire.open(port);
    expect((await Wire.open(port, first.session)).session).toEqual(first.session);
    expect(await first.wire.next()).toBeNull();
  });

  test('answers a wrong password as an expiry, and leaves the owner connected', async () => {
    const { port } = await serve();
    const owner = await Wire.open(port);
    const other = await Wire.open(port, { ...owner.session, password: Buffer.alloc(16, 1) });
    expect(other.session).toMatchObject({ timeoutMs: 0, sessionId: 0n, password: Buffer.alloc(16) });
    expect(await owner.wire.send(ping).reply()).toMatchObject({ xid: Xid.Ping, error: 0 });
  });

  test('closes without a reply on a client that has seen a later state', async () => {
    const server = await serve();
    expect((await Wire.open(server.port, { lastZxidSeen: 2 ** 40 })).session).toBeNull();
    expect(server.status().sessionCount).toBe(0);
  });

  test('takes requests that follow it at once, a byte at a time', async () => {
    const wire = new Wire((await serve()).port);
    for (const byte of Buffer.concat([handshake(), createRequest(1, '/a'), getData(2, '/a')])) {
      await new Promise((resolve) => wire.socket.write(Buffer.of(byte), () => setImmediate(resolve)));
    }
    await wire.next();
    expect([await wire.reply(), await wire.reply()]).toMatchObject([
      { xid: 1, error: 0 },
      { xid: 2, error: 0 },
    ]);
  });

  test('is refused past maxClientCnxns, with the cure in the log', async () => {
    const server = await serve({ maxClientCnxns: 1 });
    await Wire.open(server.port);
    expect((await Wire.open(server.port)).session).toBeNull();
    expect(server.logged).toEqual([expect.stringContaining('raise maxClientCnxns')]);
  });
});

describe('bad input', () => {
  test.each([
    ['a negative length', Buffer.from('ffffffff', 'hex')],
    ['a frame over the limit', Buffer.from('00100000', 'hex')],
    ['a frame without a header', frame((out) => out.int(1))],
    ['an auth request that is cut short', request(Xid.Auth, Op.Auth, (out) => out.int(0).int(99))],
  ])('%s costs only its own connection', async (_, bytes) => {
    const server = await serve();
    const bystander = await Wire.open(server.port);
    const { wire } = await Wire.open(server.port);
    expect(await wire.send(bytes).next()).toBeNull();
    expect(await bystander.wire.send(ping).reply()).toMatchObject({ error: 0 });
    expect(server.logged).toEqual([expect.stringMatching(/^Closed the connection from 127/)]);
  });

  test('a malformed auth request behind a write costs only its own connection', async () => {
    const server = await serve();
    const { wire } = await Wire.open(server.port);
    wire.send(createRequest(1, '/a'), request(Xid.Auth, Op.Auth));
    expect([await wire.reply(), await wire.reply()]).toMatchObject([{ xid: 1, error: 0 }, null]);
    expect(await (await clientOf(server)).exists('/a')).not.toBeNull();
  });

  test('an unknown opcode is answered in its turn, and ends the connection', async () => {
    const server = await serve();
    const { wire } = await Wire.open(server.port);
    wire.send(createRequest(1, '/before'), request(2, 999), createRequest(3, '/after'));
    const replies = [await wire.reply(), await wire.reply(), await wire.reply()];
    expect(replies).toMatchObject([{ xid: 1, error: 0 }, { xid: 2, zxid: -1, error: ErrorCode.Unimplemented }, null]);
  });

  test('every request, cut short or with any byte changed, leaves the server running', async () => {
    const server = await serve({ maxClientCnxns: 0 });
    const paths = (out) => out.list(['/a'], (_, path) => out.string(path));
    const step = (out, op) => out.int(op).bool(false).int(-1).string('/a');
    const samples = [
      createRequest(1, '/a'),
      setData(1, '/a', 'x'),
      getData(1, '/a', true),
      request(1, Op.Multi, (out) => step(out, Op.Check).int(-1).int(-1).bool(true).int(-1)),
      request(1, Op.MultiRead, (out) => step(out, Op.GetData).bool(false).int(-1).bool(true).int(-1)),
      request(1, Op.SetWatches2, (out) => [1, 2, 3, 4, 5].reduce(paths, out.long(0))),
      request(1, Op.SetAcl, (out) => out.string('/a').int(1).int(31).string('ip').string('127.0.0.1').int(-1)),
      ...[Op.AddWatch, Op.RemoveWatches, Op.Sync, Op.Delete].map((op) =>
        request(1, op, (out) => out.string('/a').int(1)),
      ),
    ].map((sample) => sample.subarray(4));
    const variants = samples.flatMap((body) =>
      Array.from(body).flatMap((_, at) => [
        body.subarray(0, at),
        ...[0, 0x7f, 0xff].map((byte) => body.with(at, byte)),
      ]),
    );
    let { wire } = await Wire.open(server.port);
    for (const variant of variants) {
      wire.send(
        frame((out) => out.raw(variant)),
        request(77, Op.Ping),
      );
      let reply = await wire.reply();
      while (reply !== null && reply.xid !== 77) reply = await wire.reply();
      if (reply === null) ({ wire } = await Wire.open(server.port));
    }
    expect(await wire.send(createRequest(1, '/still-here')).reply()).toMatchObject({ error: 0 });
  });
});

describe('looking ahead in a pipeline, on a large tree', () => {
  const paths = Array.from({ length: 20_000 }, (_, index) => `/node-${index}`);
  const serveLargeTree = async () => {
    const server = await serve();
    const client = await clientOf(server);
    await Promise.all(paths.map((path) => client.create(path, path)));
    return { server, client };
  };

  test('changes no answer, while znodes come and go', async () => {
    const { client } = await serveLargeTree();
    const seen = paths.map(async (path) => {
      const [before, , gone, , made] = await Promise.all([
        client.getData(path),
        client.delete(path),
        client.exists(path),
        client.create(`${path}-next`, 'next'),
        client.getData(`${path}-next`),
      ]);
      return [String(before.data), gone, String(made.data)];
    });
    expect(await Promise.all(seen)).toEqual(paths.map((path) => [path, null, 'next']));
  });

  test.each([
    ['a negative length', Buffer.from('ffffffff', 'hex')],
    ['a frame over the limit', Buffer.from('7fffffff00000000', 'hex')],
    ['a frame that is cut short', getData(3, '/node-3').subarray(0, 18)],
    ['a null path', request(3, Op.GetData, (out) => out.int(-1).bool(false))],
    ['a path longer than its frame', request(3, Op.GetData, (out) => out.int(1 << 30).bool(false))],
  ])('answers the requests in front of %s', async (_, bytes) => {
    const { server, client } = await serveLargeTree();
    const { wire } = await Wire.open(server.port);
    wire.send(getData(1, '/node-1'), getData(2, '/missing'), bytes);
    expect([await wire.reply(), await wire.reply()]).toMatchObject([
      { xid: 1, error: 0 },
      { xid: 2, error: ErrorCode.NoNode },
    ]);
    expect(await client.exists('/node-3')).not.toBeNull();
  });
});

describe('order', () => {
  test('the last steps of a long multi see all the earlier ones', async () => {
    const client = await clientOf(await serve());
    const steps = (type) => Array.from({ length: 10_000 }, (_, index) => ({ type, path: `/${index}`, version: 0 }));
    await expect(client.multi([...steps('create'), steps('create')[0]])).rejects.toMatchObject({ code: 'NodeExists' });
    await client.multi([...steps('create'), ...steps('delete')]);
    expect(await client.getChildren('/')).toEqual(['zookeeper']);
  });

  test('each read in a deep pipeline sees exactly the writes before it', async () => {
    const client = await clientOf(await serve());
    await client.create('/a');
    const reads = Array.from({ length: 10_000 }, (_, index) => {
      void client.setData('/a', `${index}`);
      return client.getData('/a');
    });
    expect((await Promise.all(reads)).filter(({ data }, index) => data.toString() !== `${index}`)).toEqual([]);
  });

  test('an event comes before the reply to the write that caused it', async () => {
    const { wire } = await Wire.open((await serve()).port);
    wire.send(createRequest(1, '/a'), getData(2, '/a', true), setData(3, '/a', 'x'));
    const replies = [await wire.reply(), await wire.reply(), await wire.reply(), await wire.reply()];
    expect(replies.map(({ xid }) => xid)).toEqual([1, 2, Xid.WatchEvent, 3]);
  });

  test('a write has the identities added before it, and not those after it', async () => {
    const client = await clientOf(await serve());
    const acl = [{ perms: Permission.All, ...digestIdentity('ann', 'pw') }];
    const results = await Promise.allSettled([
      client.create('/a', '', { acl }),
      client.setData('/a', 'early'),
      client.addAuth('digest', 'ann:pw'),
      client.setData('/a', 'late'),
    ]);
    expect(results).toMatchObject([{}, { reason: { code: 'NoAuth' } }, {}, { value: { version: 1 } }]);
  });

  test('a client that reads slowly gets every large reply, and delays nobody', async () => {
    const server = await serve();
    const client = await clientOf(server);
    await client.create('/large', Buffer.alloc(1_000_000));
    const { wire } = await Wire.open(server.port);
    wire.socket.pause();
    wire.send(...Array.from({ length: 200 }, (_, xid) => getData(xid, '/large')), createRequest(200, '/last'));
    await client.sync();
    expect(await client.exists('/last')).toBeNull();
    wire.socket.resume();
    for (let xid = 0; xid <= 200; xid++) expect(await wire.reply()).toMatchObject({ xid, error: 0 });
  });
});

describe('sessions', () => {
  test('creates that race a close leave no ephemeral node behind', async () => {
    const server = await serve();
    const { wire } = await Wire.open(server.port);
    const creates = (from) =>
      Array.from({ length: 500 }, (_, at) => createRequest(at, `/e${from + at}`, CreateMode.Ephemeral));
    await wire.send(...creates(0), request(-1, Op.CloseSession), ...creates(500)).closed;
    expect(await (await clientOf(server)).getChildren('/')).toEqual(['zookeeper']);
  });

  test('creates that race an expiry leave no ephemeral node behind', async () => {
    const server = await serve({ minSessionTimeoutMs: 1 });
    const client = await clientOf(server);
    const { wire } = await Wire.open(server.port, { timeoutMs: 300 });
    await wire.send(createRequest(1, '/first', CreateMode.Ephemeral)).reply();
    await new Promise(
      (resolve) => void client.exists('/first', { watch: resolve }).then((stat) => stat ?? resolve(null)),
    );
    await wire.send(createRequest(2, '/second', CreateMode.Ephemeral)).closed;
    expect(await client.getChildren('/')).toEqual(['zookeeper']);
  });

  test('a closed connection leaves no watch behind', async () => {
    const server = await serve();
    const { wire } = await Wire.open(server.port);
    await wire.send(getData(1, '/', true)).reply();
    expect(server.status().watchCount).toBe(1);
    await wire.send(request(2, Op.CloseSession)).closed;
    expect(server.status()).toMatchObject({ watchCount: 0, connectionCount: 0, sessionCount: 0 });
  });

  test('an emptied container and a TTL node that has run out are deleted', async () => {
    const client = await clientOf(await serve({ containerCheckIntervalMs: 1, extendedTypesEnabled: true }));
    const gone = (path) =>
      new Promise((resolve) => void client.watch(path, ({ type }) => /delete/i.test(type) && resolve(path)));
    const both = Promise.all([gone('/container'), gone('/ttl')]);
    await client.create('/unused', '', { container: true });
    await client.create('/container', '', { container: true });
    await client.create('/container/child');
    await client.delete('/container/child');
    await client.create('/ttl', '', { ttlMs: 1 });
    await both;
    expect((await client.getChildren('/')).sort()).toEqual(['unused', 'zookeeper']);
  });
});

describe('describing itself', () => {
  test('only srvr is allowed by default', async () => {
    const address = { host: '127.0.0.1', port: (await serve()).port };
    expect(await fourLetterWord(address, 'srvr')).toMatch(/Mode: standalone\nNode count: 5\n$/);
    expect(await fourLetterWord(address, 'ruok')).toBe('ruok is not executed because it is not in the whitelist.\n');
  });

  test('a word may come in pieces', async () => {
    const { socket } = new Wire((await serve({ fourLetterWords: ['ruok'] })).port);
    socket.removeAllListeners('data');
    await new Promise((resolve) => socket.write('ru', () => setImmediate(resolve)));
    socket.write('ok\n');
    expect(`${(await once(socket, 'data'))[0]}`).toBe('imok');
  });

  test('members and sessions are shown only to the administrator of /quorate, without password hashes', async () => {
    const server = await serve();
    const admin = await clientOf(server, { auth: [digestCredential('ann', 'pw')] });
    await expect(admin.getData(SESSIONS_PATH)).rejects.toMatchObject({ code: 'NoAuth' });
    await admin.create('/quorate', '', { acl: [{ perms: Permission.All, scheme: 'auth', id: '' }] });
    const read = async (path) => JSON.parse(`${(await admin.getData(path)).data}`);
    expect((await read(MEMBERS_PATH)).members).toMatchObject([
      { role: 'standalone', address: `127.0.0.1:${server.port}` },
    ]);
    expect((await read(SESSIONS_PATH)).sessions[0].connection.identities).toEqual(['ip:127.0.0.1', 'digest:ann']);
    await expect((await clientOf(server)).getData(MEMBERS_PATH)).rejects.toMatchObject({ code: 'NoAuth' });
  });
});
