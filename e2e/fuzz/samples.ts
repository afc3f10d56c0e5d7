// Valid inputs, from which the others are made.
import assert from 'node:assert/strict';
import {
  type Acl,
  CreateMode,
  Op,
  OPEN_ACL,
  POLICY_PATH,
  Span,
  writeAcl,
  writeMultiEnd,
  writeMultiHeader,
  Writer,
} from '@quorate/protocol';
import type { DataTree } from '@quorate/tree';

export type Fields = (out: Writer) => unknown;
export type Request = [op: Op, body: Fields];

export function encode(write: Fields): Buffer {
  const out = new Writer();
  write(out);
  return out.take();
}

export const framed = (bytes: Buffer): Buffer => new Writer(bytes.length + 4).buffer(bytes).take();

const MIXED_ACL: Acl[] = [
  { perms: 31, scheme: 'ip', id: '127.0.0.0/8' },
  { perms: 1, scheme: 'ip', id: 'fe80::1/64' },
  { perms: 1, scheme: 'digest', id: 'user:hash' },
];
const GRANT = JSON.stringify({
  identities: [{ scheme: 'world', id: 'anyone' }],
  allow: [{ perms: 31, path: '/services' }],
});

const create = (path: string, mode = CreateMode.Persistent, data = 'v', op = Op.Create, acl = OPEN_ACL): Request => [
  op,
  (out) => {
    writeAcl(out.string(path).string(data), acl).int(mode);
    if (op === Op.CreateTtl) out.long(1000);
  },
];
const on = (op: Op, path: string, number: number): Request => [op, (out) => out.string(path).int(number)];
const read = (op: Op, path: string): Request => [op, (out) => out.string(path).bool(true)];
const setData = (path: string): Request => [Op.SetData, (out) => out.string(path).string('new').int(-1)];
const multi = (op: Op, ...steps: Request[]): Request => [
  op,
  (out) => {
    for (const [step, body] of steps) body(writeMultiHeader(out, step, -1));
    writeMultiEnd(out);
  },
];
const watchLists = (op: Op, count: number): Request => [
  op,
  (out) =>
    Array.from({ length: count }).reduce(() => out.list(['/a', '/x'], (_, path) => out.string(path)), out.long(5)),
];

/** Each succeeds after those before it. */
export const WRITES: Request[] = [
  create('/a'),
  create('/a/b', CreateMode.Persistent, 'v', Op.Create2, MIXED_ACL),
  create('/a/e', CreateMode.Ephemeral),
  setData('/a'),
  multi(Op.Multi, on(Op.Check, '/a', -1), create('/m'), setData('/m'), on(Op.Delete, '/m', -1)),
  [Op.SetAcl, (out) => writeAcl(out.string('/a'), MIXED_ACL).int(-1)],
  on(Op.Delete, '/a/b', -1),
  [Op.Sync, (out) => out.string('/')],
  create('/a/s', CreateMode.EphemeralSequential),
  create('/c', CreateMode.Container, '', Op.CreateContainer),
  create('/t', CreateMode.Ttl, '', Op.CreateTtl),
  create('/zookeeper/quota/a'),
  create('/zookeeper/quota/a/zookeeper_limits', CreateMode.Persistent, 'count=5,byteHardLimit=9999'),
  create('/zookeeper/quota/a/zookeeper_stats'),
  create('/quorate'),
  create(POLICY_PATH),
  create(`${POLICY_PATH}/g`, CreateMode.Persistent, GRANT),
];

export const REQUESTS: Request[] = [
  ...WRITES,
  ...[Op.Exists, Op.GetData, Op.GetChildren, Op.GetChildren2].map((op) => read(op, '/a')),
  ...[Op.GetAcl, Op.GetAllChildrenNumber, Op.GetEphemerals].map((op): Request => [op, (out) => out.string('/a')]),
  ...[Op.AddWatch, Op.CheckWatches, Op.RemoveWatches].map((op) => on(op, '/a', 1)),
  ...[Op.Ping, Op.WhoAmI, Op.CloseSession].map((op): Request => [op, () => undefined]),
  read(Op.GetData, '/zookeeper/quorate/sessions/0x100000001'),
  on(Op.Delete, '/zookeeper/quorate/sessions/0x1', -1),
  create('/services', CreateMode.Persistent, '', Op.Create, [{ perms: 31, scheme: 'auth', id: '' }]),
  multi(Op.MultiRead, read(Op.GetData, '/a'), read(Op.GetChildren, '/')),
  watchLists(Op.SetWatches, 3),
  watchLists(Op.SetWatches2, 5),
  [Op.Auth, (out) => out.int(0).string('digest').string('user:password')],
  [Op.Sasl, (out) => out.string('username="user",realm="zk-sasl-md5",nonce="a\\"b",nc=1,qop=auth,response=00')],
  [Op.Reconfig, (out) => out.string('server.4=127.0.0.1:1:2:observer;3').string('2').int(-1).long(-1)],
];

/** A tree that was accepted must be fit to serve: its nodes can be found and listed, and its sessions can end. */
export function exercise(tree: DataTree): void {
  const { nodes } = tree;
  const out = new Writer();
  for (const node of nodes.subtree(tree.existing(Span.of('/')))) {
    assert(nodes.record(node).path(new Span()).key().startsWith('/'));
    nodes.writeChildNames(node, out);
    nodes.record(node).writeData(out);
    out.clear();
  }
  for (const { key } of [...tree.sessions.all()]) tree.closeSession(key);
}
