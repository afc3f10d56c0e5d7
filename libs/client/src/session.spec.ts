import { EventType, Op } from '@quorate/protocol';
import { Client, connect } from './client';
import type { ClientOptions } from './options';
import { ScriptedHost } from './testing/scripted-host';

const TIMEOUT_MS = 9000;

function connected(options: ClientOptions = {}) {
  const host = new ScriptedHost();
  const client = new Client('a,b,c', { host, sessionTimeoutMs: TIMEOUT_MS, ...options });
  host.socket.accept();
  const reconnect = async () => {
    host.socket.handler.onClose();
    await host.advance();
    host.socket.accept();
    await host.advance();
  };
  return { host, client, reconnect };
}

const verdict = (request: Promise<unknown>) =>
  request.then(() => 'ok').catch(({ code, outcome }) => `${code} ${outcome}`);

describe('the session deadline', () => {
  it('counts from when the last answered request was sent, not from its reply', async () => {
    const { host, client } = connected();
    await host.advance(1000);
    void client.exists('/a');
    await host.advance(1500);
    host.socket.reply();
    await host.advance(1000 + 6000 - 1 - host.nowMs);
    expect(client.state).toBe('connected');
    await host.advance(1);
    expect(client.state).toBe('suspended');
    await host.advance(2999);
    expect(client.state).toBe('suspended');
    await host.advance(1);
    expect([client.state, client.sessionId, host.socket.handshake.sessionId]).toEqual(['lost', null, 0n]);
  });

  it('is renewed by pings while idle, at the timeout that the server granted', async () => {
    const host = new ScriptedHost();
    const client = new Client('a', { host });
    host.socket.accept({ timeoutMs: 3000 });
    for (let ping = 0; ping < 10; ping++) {
      await host.advance(1000);
      expect(host.socket.requests).toMatchObject([{ op: Op.Ping }]);
      host.socket.reply();
    }
    expect([client.state, host.sockets.length]).toEqual(['connected', 1]);
  });

  it('lets no request of a lost session run in the next', async () => {
    const { host, client } = connected();
    host.socket.handler.onClose();
    const write = verdict(client.create('/lock', '', { ephemeral: true }));
    await host.advance();
    host.socket.accept({ timeoutMs: 0 });
    await host.advance();
    host.socket.accept({ sessionId: 8n });
    await host.advance();
    expect([await write, client.sessionId, host.socket.requests]).toEqual(['SessionExpired failed', 8n, []]);
  });

  it('closes the client instead, without renewSession, and leaves no timer', async () => {
    const { host, client } = connected({ renewSession: false });
    await host.advance(TIMEOUT_MS);
    expect([client.state, host.timers.size, host.socket.destroyed]).toEqual(['closed', 0, true]);
    expect(await verdict(client.exists('/'))).toBe('SessionExpired failed');
  });

  it('also bounds the wait of requests made without a session', async () => {
    const host = new ScriptedHost();
    const write = verdict(new Client('a', { host, sessionTimeoutMs: TIMEOUT_MS }).create('/a'));
    await host.advance(TIMEOUT_MS);
    expect(await write).toBe('ConnectionLoss failed');
  });
});

describe('the session signal', () => {
  it('outlasts a quick reconnect, and aborts a third of the timeout before the session can end', async () => {
    const { host, client, reconnect } = connected();
    const signal = client.sessionSignal;
    await reconnect();
    host.socket.handler.onClose();
    await host.advance(5999);
    expect(signal.aborted).toBe(false);
    await host.advance(1);
    expect(signal.aborted).toBe(true);
    host.socket.accept();
    expect(client.sessionSignal.aborted).toBe(false);
  });

  it('is aborted after a pause of the process, before any timer has run', () => {
    const { host, client } = connected();
    host.nowMs += TIMEOUT_MS;
    expect(client.sessionSignal.aborted).toBe(true);
  });
});

describe('a read-only server', () => {
  async function readOnly() {
    const { host, client } = connected({ readOnly: true });
    const signal = client.sessionSignal;
    host.socket.handler.onClose();
    await host.advance();
    return { host, client, signal, socket: host.socket.accept({ readOnly: true }) };
  }

  it('ends trust at once, and its answers do not put off the loss of the session', async () => {
    const { host, client, signal, socket } = await readOnly();
    expect([client.state, signal.aborted]).toEqual(['readOnly', true]);
    for (let ping = 0; ping < 2; ping++) {
      await host.advance(TIMEOUT_MS / 3);
      socket.reply({ zxid: 4 });
    }
    expect(client.state).toBe('readOnly');
    await host.advance(TIMEOUT_MS / 3);
    expect(client.state).toBe('lost');
    expect(host.socket.handshake).toMatchObject({ sessionId: 0n, lastZxidSeen: 4, readOnly: true });
  });

  it('is left for a server that has a quorum', async () => {
    const { host, client } = await readOnly();
    const probe = host.socket;
    probe.handler.onData(Buffer.from('rw'));
    probe.handler.onClose();
    await host.advance();
    expect(host.socket.accept().remote).toBe(probe.remote);
    expect([client.state, client.sessionId, client.sessionSignal.aborted]).toEqual(['connected', 7n, false]);
  });
});

describe('a broken connection', () => {
  it('resends only the reads that keep their place in the order', async () => {
    const { host, client, reconnect } = connected();
    const sent = [client.exists('/before'), client.setData('/a', ''), client.exists('/after')].map(verdict);
    await host.advance();
    const unsent = verdict(client.setData('/b', ''));
    await reconnect();
    expect(host.socket.requests.map(({ body }) => body.string())).toEqual(['/after']);
    host.socket.reply();
    expect(await Promise.all([...sent, unsent])).toEqual([
      'ConnectionLoss failed',
      'ConnectionLoss unknown',
      'ok',
      'ConnectionLoss failed',
    ]);
  });

  it('gives up on a read that breaks every connection', async () => {
    const { host, client } = connected();
    const read = verdict(client.exists('/poison'));
    for (let attempt = 0; attempt < 4; attempt++) {
      await host.advance();
      host.socket.handler.onClose();
      await host.advance(20);
      host.socket.accept();
    }
    expect(await read).toBe('ConnectionLoss failed');
  });

  it('leaves the outcome of a write unknown if its reply is garbled', async () => {
    const { host, client } = connected();
    const write = verdict(client.setData('/a', ''));
    await host.advance();
    host.socket.reply({ body: Buffer.alloc(3) });
    expect([await write, client.state]).toEqual(['ConnectionLoss unknown', 'suspended']);
  });

  it('asks the next server for all that it has seen, events included', async () => {
    const { host, reconnect } = connected();
    host.socket.event(EventType.NodeCreated, '/a', 42);
    await reconnect();
    expect(host.socket.handshake).toMatchObject({ sessionId: 7n, lastZxidSeen: 42 });
  });

  it('restores watches from the same point again if the restoring is interrupted', async () => {
    const { host, client, reconnect } = connected({ maxRequestBytes: 100 });
    for (const name of 'ab') void client.exists(`/${name.repeat(40)}`, { watch: () => undefined });
    await host.advance();
    host.socket.reply({ zxid: 5 });
    host.socket.reply({ zxid: 5 });
    await reconnect();
    host.socket.reply({ zxid: 9 });
    await reconnect();
    expect(host.socket.requests.map(({ op, body }) => [op, body.long()])).toEqual([
      [Op.SetWatches2, 5],
      [Op.SetWatches2, 5],
    ]);
  });

  it('names each server and its fault when none can be reached, backing off between rounds', async () => {
    const host = new ScriptedHost();
    const connecting = connect('a:1,b:2', { host, connectTimeoutMs: 2000 }).catch(({ message }) => message);
    const refused = new Set();
    while (host.nowMs < 2000) {
      if (!refused.has(host.socket)) {
        const code = host.socket.remote.host === 'a' ? 'ECONNREFUSED' : 'ENOTFOUND';
        refused.add(host.socket);
        host.socket.handler.onClose(Object.assign(new Error(), { code }));
      }
      await host.advance(10);
    }
    expect(await connecting).toMatch(/^Cannot reach a:1 \(ECONNREFUSED\), b:2 \(ENOTFOUND\)\. Check/);
    expect(host.sockets.length).toBeLessThan(20);
    expect(host.timers.size).toBe(0);
  });
});

describe('pipelining', () => {
  it('writes the requests of one turn to the socket at once', async () => {
    const { host, client } = connected();
    host.socket.writes = 0;
    for (let index = 0; index < 500; index++) void client.exists(`/${index}`);
    await host.advance();
    expect([host.socket.writes, host.socket.requests.length]).toEqual([1, 500]);
  });

  it('bounds the requests in flight and those that wait', async () => {
    const { host, client } = connected({ maxInFlight: 2, maxQueued: 3 });
    const reads = ['/1', '/2', '/3', '/4'].map((path) => verdict(client.exists(path)));
    const drained = jest.fn();
    void client.drained().then(drained);
    await host.advance();
    expect([await reads[3], host.socket.requests.length]).toEqual(['TooManyRequests failed', 2]);
    expect(drained).not.toHaveBeenCalled();
    host.socket.reply();
    await host.advance();
    expect(host.socket.requests.map(({ body }) => body.string())).toEqual(['/2', '/3']);
    expect(drained).toHaveBeenCalled();
  });

  it('holds requests back while the socket is full', async () => {
    const { host, client } = connected();
    const { socket } = host;
    socket.congested = true;
    for (let index = 0; index < 10; index++) void client.setData('/a', Buffer.alloc(100_000));
    await host.advance();
    expect(socket.requests.length).toBe(3);
    Object.assign(socket, { congested: false, unsentBytes: 0 }).handler.onDrain();
    await host.advance();
    expect(socket.requests.length).toBe(10);
  });
});

it.each([
  ['must start with "/"', (client: Client) => client.getData('a')],
  ['U+1F600', (client: Client) => client.create('/😀')],
  ['empty, "." or ".." segment', (client: Client) => client.watch('/a/', () => undefined)],
  ['data must be a string or bytes', (client: Client) => client.setData('/a', 5 as never)],
  ['not a 32-bit integer', (client: Client) => client.delete('/a', { version: NaN })],
  ['cannot have a TTL', (client: Client) => client.create('/a', '', { ephemeral: true, ttlMs: 1 })],
  ['multi cannot hold getData', (client: Client) => client.multi([{ type: 'getData', path: '/' } as never])],
])('rejects a bad argument without sending it: %s', async (message, request) => {
  const { host, client } = connected();
  await expect(request(client)).rejects.toThrow(message);
  await host.advance();
  expect(host.socket.requests).toEqual([]);
});
