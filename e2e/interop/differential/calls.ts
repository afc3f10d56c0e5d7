import { digestIdentity } from '@quorate/client';
import { Op, Permission, type Writer, Xid } from '@quorate/protocol';
import * as fc from 'fast-check';
import type { Arbitrary } from 'fast-check';

/** A request, field by field. The fields are encoded in the order of their keys. */
export interface Call {
  op: number;
  fields: Record<string, unknown>;
  /** Bytes to take off the end of the body, or, if negative, to add. */
  cut?: number;
}

/** Calls that one connection makes in a row, or the one call that ends it. */
export interface Round {
  connection: number;
  calls: Call[];
  ends: boolean;
}

export const CONNECTIONS = 3;
/** Before 3.9 a connection has one kind of watch per path, so this one sets the persistent kinds, and only those. */
const PERSISTENT_WATCHER = 2;
export const QUOTA_PATH = '/q';
export const QUOTA_NODE = `/zookeeper/quota${QUOTA_PATH}`;
export const QUOTA_LIMITS = 'count=2,bytes=-1=;byteHardLimit=20;countHardLimit=3';

const weighted = <T>(...choices: [number, Arbitrary<T>][]) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const oneOf = fc.constantFrom;
const call = (op: number | number[], fields = {}): Arbitrary<Call> =>
  fc.record({ op: oneOf(...[op].flat()), fields: fc.record(fields) });

const PLAIN_PATHS = ['/a', '/a', '/b', '/b', '/a/x', '/a/y', '/a/x/z', '/b/é', '/a/x0000000000'];
const ODD_PATHS = [
  ...[null, '', '/', ' ', 'a', 'a/x', '/a/', '//', '//a', '/a//x', '/.', '/..', '/a/.', '/a/../b', '/a/.x', '/ '],
  ...['/a\0', '/a/\u0001', '/\u007f', '/a/\ue000', '/a/😀', '/\ufffe', '/zookeeper', '/zookeeper/config'],
];
const plainPath = weighted<string | null>([12, oneOf(...PLAIN_PATHS)], [1, oneOf(...ODD_PATHS)]);
/** A multi stays out of the quota, since only here are its steps counted together. */
const path = weighted(
  [6, plainPath],
  [1, oneOf(QUOTA_PATH, ...['1', '2', '3'].map((name) => `${QUOTA_PATH}/${name}`))],
);
const readPath = weighted([30, path], [1, oneOf(`${QUOTA_NODE}/zookeeper_stats`)]);
const data = oneOf(null, '', 'one', 'a longer value');
const version = oneOf(-1, -1, -1, -1, 0, 0, 1, 2, -2);

const entry = (perms: number, scheme: string | null, id: string | null) => ({ perms, scheme, id });
const everyone = (perms: number) => entry(perms, 'world', 'anyone');
const aclEntry = fc
  .tuple(
    oneOf(31, 31, 31, 1, 16, 15, 0, 64 + 31, -1),
    weighted<(string | null)[]>(
      [3, oneOf(['world', 'anyone'], ['auth', ''], ['ip', '127.0.0.0/8'], ['ip', '127.0.0.1'])],
      [2, oneOf(...['ann', 'bob'].map((user) => ['digest', digestIdentity(user, 'secret').id]), ['ip', '192.0.2.1'])],
      [
        1,
        oneOf(
          ['world', 'me'],
          ['digest', 'ann'],
          ['digest', 'a:b:c'],
          ['digest', ':x'],
          ['digest', 'x:'],
          ['digest', 'a:b:'],
        ),
      ],
      [
        1,
        oneOf(
          ['ip', '1.2.3'],
          ['ip', '1.2.3.256'],
          ['ip', '1.2.3.4/33'],
          ['ip', '0.0.0.0/0'],
          ['ip', 'localhost'],
          ['ip', '127.0.0.01'],
        ),
      ],
      [1, oneOf(['sasl', 'ann'], ['x509', 'CN=a'], ['super', ''], ['none', 'x'])],
    ),
  )
  .map(([perms, [scheme, id]]) => entry(perms, scheme, id));
const acl = weighted<unknown[] | null>(
  [14, oneOf([everyone(Permission.All)])],
  [2, fc.integer({ min: 0, max: 31 }).map((perms) => [everyone(perms)])],
  [5, fc.array(aclEntry, { minLength: 1, maxLength: 3 })],
  [1, oneOf(null, [], [everyone(Permission.All), everyone(Permission.All)], [entry(31, 'auth', null)])],
);
/** These throw inside ZooKeeper, which then forgets to undo the earlier steps of a multi. */
const nullAcl = oneOf(...['world', 'digest', 'ip', 'none'].map((scheme) => [entry(31, scheme, null)]), [
  entry(31, null, 'x'),
]);

const usualFlags = oneOf(0, 0, 0, 0, 0, 0, 1, 2, 3, 4);
const ttl = oneOf(2 ** 40 - 1, 1e9, 1e9, 1e9, 0, 2 ** 40);

function changes(path: Arbitrary<string | null>, inMulti: boolean): Arbitrary<Call> {
  // Inside a multi, 3.8 has its own answers to unknown flags, and to a container with the flags of another kind.
  const flags = inMulti ? usualFlags : weighted([20, usualFlags], [1, oneOf(5, 6, 7, -1)]);
  return weighted(
    [8, call([Op.Create, Op.Create2], { path, data, acl, flags })],
    [1, call(Op.CreateContainer, { path, data, acl, flags: inMulti ? oneOf(4) : flags })],
    [1, call(Op.CreateTtl, { path, data, acl, flags: oneOf(5, 5, 6, 6, 0, 1), ttl })],
    [4, call(Op.Delete, { path, version })],
    [5, call(Op.SetData, { path, data, version })],
  );
}

/** The empty path reads the root, but in ZooKeeper a watch on it never fires. */
const read = (op: number[], watch: Arbitrary<boolean>) =>
  call(op, { path: readPath, watch }).filter(({ fields }) => fields.path !== '' || !fields.watch);
const multiRead = read([Op.GetData, Op.GetChildren], fc.boolean());
const multiStep = weighted([5, changes(plainPath, true)], [1, call(Op.Check, { path: plainPath, version })]);
const foreignStep = call(Op.Exists, { path: plainPath, watch: fc.boolean() });
const steps = (usual: Arbitrary<Call>, other: Arbitrary<Call>) =>
  weighted([20, fc.array(usual, { maxLength: 4 })], [1, fc.tuple(usual, fc.oneof(other, foreignStep))]);

const watchedPaths = fc.uniqueArray(oneOf(...PLAIN_PATHS, '/'), { maxLength: 3 });
const noPaths = oneOf([]);
/** How many rounds ago the client last heard from the server. */
const roundsAgo = oneOf(0, 1, 3, 1000);

function watchCalls(connection: number): Arbitrary<Call> {
  if (connection !== PERSISTENT_WATCHER) {
    const lists = { roundsAgo, dataPaths: watchedPaths, existPaths: watchedPaths, childPaths: watchedPaths };
    return weighted(
      [8, call([Op.CheckWatches, Op.RemoveWatches], { path, type: oneOf(1, 1, 2, 2, 3, 3, 0, 9) })],
      [4, call(Op.SetWatches, lists)],
      [2, call(Op.SetWatches2, { ...lists, persistentPaths: noPaths, recursivePaths: noPaths })],
      [1, call(Op.SetWatches, { ...lists, dataPaths: oneOf(null) })],
    );
  }
  const [persistent, recursive] = [oneOf('/a', '/b/é', '/a/y', QUOTA_PATH), oneOf('/', '/b', '/a/x')];
  const none = { roundsAgo, dataPaths: noPaths, existPaths: noPaths, childPaths: noPaths };
  const some = (paths) => fc.array(paths, { maxLength: 2 });
  return weighted(
    [3, call(Op.AddWatch, { path: persistent, mode: oneOf(0, 0, 0, 0, 2, -1) })],
    [3, call(Op.AddWatch, { path: recursive, mode: oneOf(1) })],
    [2, call([Op.CheckWatches, Op.RemoveWatches], { path: fc.oneof(persistent, recursive), type: oneOf(3) })],
    [1, call(Op.SetWatches2, { ...none, persistentPaths: some(persistent), recursivePaths: some(recursive) })],
  );
}

const auth = (scheme, data) => call(Op.Auth, { type: oneOf(0), scheme, data });

function anyCall(connection: number): Arbitrary<Call> {
  const watch = connection === PERSISTENT_WATCHER ? oneOf(false) : fc.boolean();
  const withBody = weighted(
    [40, changes(path, false)],
    [5, call(Op.SetAcl, { path: plainPath.filter((one) => one !== '/'), acl, version })],
    [1, call(Op.Create, { path, data, acl: nullAcl, flags: usualFlags })],
    [1, call(Op.Multi, { steps: fc.tuple(call(Op.Create, { path, data, acl, flags: oneOf(5, 6) }), multiStep) })],
    [10, call(Op.Multi, { steps: steps(multiStep, multiRead) })],
    [3, call(Op.MultiRead, { steps: steps(multiRead, multiStep) })],
    [25, read([Op.Exists, Op.GetData, Op.GetChildren, Op.GetChildren2], watch)],
    [5, call(Op.GetAcl, { path })],
    // ZooKeeper counts the root among the descendants of the empty path.
    [2, call(Op.GetAllChildrenNumber, { path: path.filter((one) => one !== '') })],
    // ZooKeeper garbles an emoji when it echoes one.
    [2, call(Op.Sync, { path: path.filter((one) => !one?.includes('😀')) })],
    [2, call(Op.GetEphemerals, { path: fc.oneof(path, oneOf(null, '', ' ', '/', '/a ')) })],
  );
  return weighted(
    [85, withBody],
    [3, fc.tuple(withBody, oneOf(1, 4, 9, -3)).map(([whole, cut]) => ({ ...whole, cut }))],
    [8, watchCalls(connection)],
    [1, call([Op.Ping, Op.WhoAmI])],
    [
      2,
      auth(
        oneOf('digest', 'digest', 'digest', 'ip'),
        oneOf('ann:secret', 'bob:secret', 'ann:wrong', 'ann', '', 'a:b:c', ':x'),
      ),
    ],
    [1, fc.oneof(call(Op.Sasl, { data: oneOf('', 'x') }), reconfig)],
  );
}

const reconfig = call(Op.Reconfig, { joining: data, leaving: data, members: data, configId: oneOf(-1, 0) });
const ending = weighted(
  [3, call(Op.CloseSession)],
  [1, call([10, 99, 108, -2])],
  [1, auth(oneOf('none', 'world', 'sasl', ''), oneOf('x'))],
  [1, auth(oneOf('digest'), oneOf(null))],
);

/** 3.8 says yes to checkWatches if anybody at all has the watch, so the removal that follows gives the right answer. */
function withRemovals(calls: Call[]): Call[] {
  return calls.flatMap((one) => (one.op === Op.CheckWatches ? [one, { ...one, op: Op.RemoveWatches }] : one));
}

export const round: Arbitrary<Round> = fc.nat(CONNECTIONS - 1).chain((connection) => {
  const calls = fc.array(anyCall(connection), { minLength: 1, maxLength: 12, size: 'max' }).map(withRemovals);
  return weighted(
    [12, calls.map((all) => ({ connection, calls: all, ends: false }))],
    [1, ending.map((last) => ({ connection, calls: [last], ends: true }))],
  );
});

export function xidOf({ op }: Call, sequence: number): number {
  return op === Op.Ping ? Xid.Ping : op === Op.Auth ? Xid.Auth : sequence;
}

const text = (out: Writer, value) => out.buffer(value === null ? null : Buffer.from(value));
const list = (out: Writer, items, write) => (items === null ? out.int(-1) : out.list(items, write));

/** `zxidOf` gives the server's own zxid as of some rounds ago. */
export function writeBody(out: Writer, { fields, cut = 0 }: Call, zxidOf: (roundsAgo: number) => number): void {
  const start = out.length;
  for (const [name, value] of Object.entries(fields)) {
    if (name === 'roundsAgo') out.long(zxidOf(value as number));
    else if (name === 'ttl' || name === 'configId') out.long(value as number);
    else if (name === 'acl') list(out, value, (_, { perms, scheme, id }) => text(text(out.int(perms), scheme), id));
    else if (name.endsWith('Paths')) list(out, value, text);
    else if (name === 'steps') {
      for (const step of value as Call[]) writeBody(out.int(step.op).bool(false).int(-1), step, zxidOf);
      out.int(-1).bool(true).int(-1);
    } else if (typeof value === 'number') out.int(value);
    else if (typeof value === 'boolean') out.bool(value);
    else text(out, value);
  }
  if (cut < 0) out.raw(Buffer.alloc(-cut, 1));
  else out.length = Math.max(start, out.length - cut);
}
