import { create, exists, getChildren, PING, remove, setData, SYNC } from '../wire/build';
import { ERROR } from '../wire/messages';
import { checkReadOnlyRenewsNothing } from './sessions';
import { HistoryBuilder, OK, TIMEOUT_MS, verdictOf } from './testing/history-builder';

const created = (path) => ({ error: 0, path });
const children = (...names) => ({ error: 0, children: names });
const NO_NODE = { error: ERROR.noNode };

let history, a, b;

beforeEach(() => {
  history = new HistoryBuilder();
  a = history.connect();
  b = history.connect();
  history.write(a, create('/p'), created('/p'));
});

describe('writes', () => {
  it('accepts either outcome of an unanswered write', () => {
    history.write(a, create('/p/ran'));
    history.send(a, create('/p/lost'));
    history.read(b, getChildren('/p'), children('ran'));
    expect(history.verdict()).toBe('sound');
  });

  it('rejects an acknowledged write that is not in the history', () => {
    history.read(a, create('/p/x'), created('/p/x'), history.zxid + 1);
    expect(history.verdict()).toBe('no acknowledged write lost');
  });

  it('rejects an acknowledged write whose zxid went to another', () => {
    history.read(a, create('/p/x'), created('/p/x'), history.zxid + 1);
    history.write(b, create('/p/y'), created('/p/y'));
    expect(history.verdict()).toBe('no acknowledged write lost');
  });

  it('rejects two winners of one race', () => {
    history.write(a, create('/p/lock'), created('/p/lock'));
    history.write(b, create('/p/lock'), created('/p/lock'));
    expect(history.verdict()).toBe('linearizable writes');
  });

  it('rejects a write that ran twice', () => {
    history.write(a, create('/p/n', '', 'persistentSequential'), created('/p/n0000000000'));
    history.run(a);
    expect(history.verdict()).toBe('linearizable writes');
  });

  it('rejects a write that was answered before it was committed', () => {
    history.read(a, create('/p/x'), created('/p/x'), history.zxid + 1);
    history.run(a);
    expect(history.verdict()).toBe('linearizable writes');
  });

  it('rejects a write placed before it was sent', () => {
    history.run(a);
    history.read(a, create('/p/x'), created('/p/x'));
    expect(history.verdict()).toBe('linearizable writes');
  });

  it('rejects a sync that no quorum confirmed', () => {
    history.read(b, SYNC, created('/'));
    expect(history.verdict()).toBe('no acknowledged write lost');
  });

  it.each([
    ['/p/n0000000000', 'sound'],
    ['/p/n0000000001', 'linearizable writes'],
  ])('judges the name %s after a failed multi: %s', (name, verdict) => {
    const steps = [create('/p/x'), remove('/missing'), create('/p/y')];
    history.write(a, { op: 'multi', steps }, { error: 0, steps: [OK, NO_NODE, { error: ERROR.rolledBack }] });
    history.write(a, create('/p/n', '', 'persistentSequential'), created(name));
    expect(history.verdict()).toBe(verdict);
  });

  it('rejects the reaping of a plain node', () => {
    history.commit({ kind: 'reap', path: '/p' });
    expect(history.verdict()).toBe('linearizable writes');
  });
});

describe('reads', () => {
  it('accepts a stale read that says how stale it is', () => {
    history.read(b, exists('/p'), NO_NODE, history.zxid - 1);
    expect(history.verdict()).toBe('sound');
  });

  it('rejects a read that misses a write below its zxid', () => {
    history.read(b, exists('/p'), NO_NODE);
    expect(history.verdict()).toBe('true reads');
  });

  it.each([
    [1, 'sound'],
    [2, 'true reads'],
  ])('judges a cversion of %d after one create: %s', (cversion, verdict) => {
    history.write(a, create('/p/x'));
    const times = { czxid: 3, mzxid: 3, pzxid: 4, ctime: 0, mtime: 0 };
    const stat = { ...times, version: 0, cversion, aversion: 0, ephemeralOwner: 0n, dataLength: 0, numChildren: 1 };
    history.read(b, exists('/p'), { error: 0, stat });
    expect(history.verdict()).toBe(verdict);
  });

  it('rejects a read from before the connection’s own write', () => {
    history.read(a, exists('/p'), NO_NODE, history.zxid - 1);
    expect(history.verdict()).toBe('session order');
  });

  it('rejects a read that sees the connection’s later write', () => {
    const [read, write] = [history.send(a, getChildren('/p')), history.send(a, create('/p/x'))];
    history.run(a);
    history.answer(a, read, children('x'));
    history.answer(a, write, created('/p/x'));
    expect(history.verdict()).toBe('session order');
  });

  it('rejects an older state after a move', () => {
    history.read(history.connect(a), exists('/p'), NO_NODE, 2);
    expect(history.verdict()).toBe('session order');
  });
});

describe('a read-only member', () => {
  function connectReadOnly(asked) {
    const reader = history.connect();
    history.entries.pop();
    Object.assign(reader.hello, asked);
    Object.assign(reader.welcome, { readOnly: true, sessionId: -1n });
    return reader;
  }

  it.each([
    [{ readOnly: true, seenZxid: 2 }, 'sound'],
    [{ readOnly: true, seenZxid: 3 }, 'session order'],
    [{ readOnly: false }, 'no acknowledged write lost'],
  ])('judges a stale read after the handshake %j: %s', (asked, verdict) => {
    history.read(connectReadOnly(asked), exists('/p'), NO_NODE, 2);
    expect(history.verdict()).toBe(verdict);
  });

  it('may not acknowledge a write', () => {
    history.read(connectReadOnly({ readOnly: true }), create('/p/x'), created('/p/x'));
    expect(history.verdict()).toBe('true reads');
  });
});

it.each([
  [TIMEOUT_MS / 2, 'sound'],
  [2 * TIMEOUT_MS, 'session lifetime'],
])('judges a client that still uses its session after %d ms on a read-only member: %s', (elapsedMs, verdict) => {
  const resumed = history.connect(a);
  resumed.welcome.readOnly = true;
  history.nowMs += elapsedMs;
  history.read(resumed, PING, OK);
  expect(verdictOf(() => checkReadOnlyRenewsNothing([a, resumed]))).toBe(verdict);
});

describe('watches', () => {
  beforeEach(() => history.read(b, exists('/p/x', true), NO_NODE));

  it('accepts one event, before the reply that shows its change', () => {
    history.write(a, create('/p/x'));
    history.notify(b, 'created', '/p/x');
    history.write(a, remove('/p/x'));
    history.read(b, PING, OK);
    expect(history.verdict()).toBe('sound');
  });

  it('rejects a missing event', () => {
    history.write(a, create('/p/x'));
    history.read(b, PING, OK);
    expect(history.verdict()).toBe('watches');
  });

  it('rejects an event after the reply that shows its change', () => {
    history.write(a, create('/p/x'));
    history.read(b, getChildren('/p'), children('x'));
    history.notify(b, 'created', '/p/x');
    expect(history.verdict()).toBe('watches');
  });

  it('rejects a one-shot watch that fires twice', () => {
    history.write(a, create('/p/x'));
    history.notify(b, 'created', '/p/x');
    history.write(a, setData('/p/x', 'new'));
    history.notify(b, 'dataChanged', '/p/x');
    expect(history.verdict()).toBe('watches');
  });

  it('rejects events out of order', () => {
    history.read(b, { op: 'addWatch', path: '/p', recursive: true }, OK);
    history.write(a, { op: 'multi', steps: [create('/p/x'), create('/p/y')] });
    history.notify(b, 'created', '/p/y');
    history.notify(b, 'created', '/p/x');
    expect(history.verdict()).toBe('watches');
  });

  it.each([
    [true, 'sound'],
    [false, 'watches'],
  ])('judges a restored watch whose missed change is told (%s): %s', (told, verdict) => {
    history.write(a, create('/p/x'));
    const moved = history.connect(b);
    const paths = { data: [], exist: ['/p/x'], children: [], persistent: [], recursive: [] };
    if (told) history.notify(moved, 'created', '/p/x', -1);
    history.read(moved, { op: 'setWatches', seenZxid: 3, paths }, OK);
    expect(history.verdict()).toBe(verdict);
  });
});

describe('sessions', () => {
  beforeEach(() => history.write(a, create('/p/e', '', 'ephemeral'), created('/p/e')));

  it.each([
    [[], 'sound'],
    [['e'], 'true reads'],
  ])('judges the ephemerals %j after an expiry: %s', (names, verdict) => {
    history.nowMs += TIMEOUT_MS;
    history.expire(a);
    history.read(b, getChildren('/p'), children(...names));
    expect(history.verdict()).toBe(verdict);
  });

  it('rejects an expiry within a timeout of an answered ping', () => {
    history.nowMs += TIMEOUT_MS;
    history.read(a, PING, OK);
    history.nowMs += TIMEOUT_MS / 2;
    history.expire(a);
    expect(history.verdict()).toBe('session lifetime');
  });

  it('rejects a write after the end of its session', () => {
    history.nowMs += TIMEOUT_MS;
    history.expire(a);
    history.write(a, create('/p/late', '', 'ephemeral'));
    expect(history.verdict()).toBe('session lifetime');
  });

  it('rejects the return of an expired session', () => {
    history.nowMs += TIMEOUT_MS;
    history.expire(a);
    history.connect(a);
    expect(history.verdict()).toBe('session lifetime');
  });

  it('rejects a write from an abandoned connection', () => {
    history.send(a, setData('/p', 'old'));
    history.connect(a);
    history.run(a);
    expect(history.verdict()).toBe('session order');
  });

  it('rejects calling a live session expired', () => {
    history.connect(a).welcome = { sessionId: 0n, password: '', timeoutMs: 0, atMs: history.nowMs };
    expect(history.verdict()).toBe('session lifetime');
  });

  it('rejects a session that the history has lost', () => {
    history.connect();
    history.entries.pop();
    expect(history.verdict()).toBe('no acknowledged write lost');
  });
});

describe('suspect marks', () => {
  const pathOf = (on) => `/zookeeper/suspects/p/${on.welcome.sessionId.toString(16)}`;
  const mark = (on, why) => history.commit({ kind: 'mark', path: pathOf(on), why });

  beforeEach(() => history.write(a, create('/p/e', '', 'ephemeral'), created('/p/e')));

  it('rejects a mark on a session that has nothing there', () => {
    mark(b, 'silent');
    expect(history.verdict()).toBe('true marks');
  });

  it.each([
    [true, 'sound'],
    [false, 'true marks'],
  ])('judges a reconnect that clears the mark (%s): %s', (cleared, verdict) => {
    mark(a, 'silent');
    if (cleared) history.commit({ kind: 'unmark', path: pathOf(a) });
    history.connect(a);
    expect(history.verdict()).toBe(verdict);
  });

  it('rejects a write from a socket that was called lost', () => {
    mark(a, 'socket-lost');
    history.write(a, SYNC);
    expect(history.verdict()).toBe('true marks');
  });
});
