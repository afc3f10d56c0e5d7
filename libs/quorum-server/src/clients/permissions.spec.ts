import { digestCredential, digestIdentity, Permission } from '@quorate/client';
import { CreateMode, ErrorCode, EventType, Op, OPEN_ACL, readAcl, writeAcl, Xid } from '@quorate/protocol';
import { clientOf, serve } from '../testing/fixture';
import { request, Wire } from '../testing/wire';

const { Read, Write, Create, Delete, Admin, All } = Permission;
const OWNER = digestIdentity('owner', 'secret');
const EVERY_SET = Array.from({ length: All + 1 }, (_, perms) => perms);
const granting = (perms: number) => [
  { perms: All, ...OWNER },
  { perms, scheme: 'world', id: 'anyone' },
];

async function setUp() {
  const server = await serve({ extendedTypesEnabled: true });
  const owner = await clientOf(server, { auth: [digestCredential('owner', 'secret')] });
  return { owner, stranger: (await Wire.open(server.port)).wire };
}

const path = (out, node) => out.string(node);
const read = (out, node) => out.string(node).bool(false);
const versioned = (out, node) => out.string(node).int(-1);
const setData = (out, node) => out.string(node).string('new').int(-1);
const deleteChild = (out, node) => versioned(out, `${node}/child`);
const create = (mode: CreateMode) => (out, node) => writeAcl(out.string(`${node}/new`).string(''), OPEN_ACL).int(mode);

/** Each opcode that names a znode, the permissions of which it needs one, and the multi that may hold it. */
const REQUESTS: [Op, number, (out, node: string) => unknown, Op?][] = [
  [Op.Create, Create, create(CreateMode.Persistent), Op.Multi],
  [Op.Create2, Create, create(CreateMode.EphemeralSequential), Op.Multi],
  [Op.CreateContainer, Create, create(CreateMode.Container), Op.Multi],
  [Op.CreateTtl, Create, (out, node) => create(CreateMode.Ttl)(out, node).long(60_000), Op.Multi],
  [Op.Delete, Delete, deleteChild, Op.Multi],
  [Op.SetData, Write, setData, Op.Multi],
  [Op.Check, Read, versioned, Op.Multi],
  [Op.SetAcl, Admin, (out, node) => writeAcl(out.string(node), OPEN_ACL).int(-1)],
  [Op.Exists, Read, read],
  [Op.GetData, Read, read, Op.MultiRead],
  [Op.GetChildren, Read, read, Op.MultiRead],
  [Op.GetChildren2, Read, read],
  [Op.GetAllChildrenNumber, Read, path],
  [Op.GetAcl, Read | Admin, path],
];

test.each(
  REQUESTS.flatMap(([op, needed, write, multi]) => [
    ...(op === Op.Check ? [] : [{ name: Op[op], op, needed, write, multi: undefined }]),
    ...(multi === undefined ? [] : [{ name: `${Op[op]} in a ${Op[multi]}`, op, needed, write, multi }]),
  ]),
)('$name needs its permission, whichever others are granted', async ({ op, needed, write, multi }) => {
  const { owner, stranger } = await setUp();
  const nodes = EVERY_SET.map((perms) => `/${perms}`);
  await Promise.all(
    nodes.flatMap((node, perms) => [owner.create(node, '', { acl: granting(perms) }), owner.create(`${node}/child`)]),
  );
  const before = await Promise.all(nodes.map((node) => owner.exists(node)));
  for (const perms of EVERY_SET) {
    const step = (out) => write(out.int(op).bool(false).int(-1), nodes[perms]).int(-1).bool(true).int(-1);
    const { error, body } = await stranger
      .send(multi ? request(1, multi, step) : request(1, op, (out) => write(out, nodes[perms])))
      .reply();
    const verdict = multi ? [body.int(), body.bool(), body.int()][2] : error;
    expect({ perms, verdict }).toEqual({ perms, verdict: perms & needed ? ErrorCode.Ok : ErrorCode.NoAuth });
    if (verdict === ErrorCode.Ok) continue;
    expect(await owner.exists(nodes[perms])).toEqual(before[perms]);
    if (!multi) expect(body.remaining).toBe(0);
  }
});

test('a password hash is shown only to those who administer its znode', async () => {
  const { owner, stranger } = await setUp();
  const shownWith = async (perms: number) => {
    await owner.create(`/${perms}`, '', { acl: granting(perms) });
    return readAcl((await stranger.send(request(1, Op.GetAcl, (out) => out.string(`/${perms}`))).reply()).body)[0].id;
  };
  expect([await shownWith(All - Admin), await shownWith(Admin)]).toEqual(['owner:x', OWNER.id]);
});

test("a client's address comes from its socket, whatever it claims", async () => {
  const client = await clientOf(await serve());
  await client.create('/a', '', { acl: [{ perms: All, scheme: 'ip', id: '192.0.2.1' }] });
  await client.addAuth('ip', '192.0.2.1');
  expect(await client.whoAmI()).toEqual([{ scheme: 'ip', id: '127.0.0.1' }]);
  await expect(client.getData('/a')).rejects.toMatchObject({ code: 'NoAuth' });
});

describe('an event reaches only those who may read its znode', () => {
  const { NodeCreated, NodeDataChanged, NodeChildrenChanged, NodeDeleted } = EventType;
  const oneShot = (op: Op) => request(1, op, (out) => out.string('/a').bool(true));
  const addWatch = (node: string, mode: number) => request(1, Op.AddWatch, (out) => out.string(node).int(mode));
  /** The lists are those of data, exists, child, persistent and recursive watches. */
  const restoring = (list: number) =>
    request(1, Op.SetWatches2, (out) => {
      out.long(0);
      for (let at = 0; at < 5; at++) out.list(at === list ? ['/a'] : [], (_, node) => out.string(node));
    });
  const CHANGES = {
    [NodeCreated]: (owner, acl) => owner.create('/a', '', { acl }),
    [NodeDataChanged]: (owner) => owner.setData('/a', 'new'),
    [NodeChildrenChanged]: (owner, acl) => owner.create('/a/child', '', { acl }),
    [NodeDeleted]: (owner) => owner.delete('/a'),
  };
  const WATCHES: [string, Buffer, EventType[], missed?: true][] = [
    ['an exists watch', oneShot(Op.Exists), [NodeCreated, NodeDataChanged, NodeDeleted]],
    ['a data watch', oneShot(Op.GetData), [NodeDataChanged, NodeDeleted]],
    ['a child watch', oneShot(Op.GetChildren), [NodeChildrenChanged, NodeDeleted]],
    ['a persistent watch', addWatch('/a', 0), [NodeCreated, NodeDataChanged, NodeChildrenChanged, NodeDeleted]],
    ['a recursive watch above it', addWatch('/', 1), [NodeCreated, NodeDataChanged, NodeDeleted]],
    ['a restored persistent watch', restoring(3), [NodeDataChanged]],
    ['a restored recursive watch', restoring(4), [NodeDataChanged]],
    ['a data watch that is restored afterwards', restoring(0), [NodeDataChanged], true],
    ['an exists watch that is restored afterwards', restoring(1), [NodeCreated], true],
    ['a child watch that is restored afterwards', restoring(2), [NodeChildrenChanged], true],
  ];

  test.each(
    WATCHES.flatMap(([kind, watch, types, missed]) =>
      types.map((type) => ({ name: `${EventType[type]} for ${kind}`, watch, type, missed })),
    ),
  )('$name', async ({ watch, type, missed }) => {
    const eventsWith = async (perms: number) => {
      const { owner, stranger } = await setUp();
      // The watch is set while the znode is open, and the permission counts as of the change.
      if (type !== NodeCreated) await owner.create('/a');
      if (!missed) await stranger.send(watch).reply();
      if (type !== NodeCreated) await owner.setAcl('/a', granting(perms));
      await CHANGES[type](owner, granting(perms));
      stranger.send(missed ? watch : request(1, Op.Ping));
      const types: EventType[] = [];
      for (let next; (next = await stranger.reply()).xid === Xid.WatchEvent;) types.push(next.body.int());
      return types;
    };
    expect(await Promise.all([eventsWith(Read), eventsWith(All - Read)])).toEqual([[type], []]);
  });
});
