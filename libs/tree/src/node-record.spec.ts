import { OPEN_ACL, Span, Writer } from '@quorate/protocol';
import { AclList } from './acl-list';
import { DataTree, NodeKind, SnapshotDecoder, SnapshotEncoder } from './index';

const acl = new AclList(OPEN_ACL).encoded;
const NULL = Object.assign(new Span(), { length: -1 });

function treeWith(data: Span) {
  const tree = DataTree.initial(0);
  tree.advanceTo(2 ** 40 + 5, 1_700_000_000_000);
  const node = tree.create(Span.of('/größe'), Span.of('first'), acl, NodeKind.Persistent, 0);
  tree.advanceTo(2 ** 40 + 6, 1_700_000_000_001);
  tree.setData(node, data);
  return { tree, node };
}

function asRead(record) {
  // What a reply leaves out must not show what the buffer held before.
  const out = new Writer().raw(Buffer.alloc(200, 0xff));
  out.clear();
  record.writeStat(out);
  record.writeData(out);
  return { path: record.path(new Span()).text(), reply: out.written().toString('hex') };
}

describe.each([
  ['null', NULL],
  ['no', Span.of('')],
  ['a little', Span.of('value')],
  ['much', Span.of('x'.repeat(100_000))],
])('a plain znode with %s data', (_, data) => {
  test('reads the same in either form, and comes back to the same bytes', () => {
    const { tree, node } = treeWith(data);
    const { bytes, contentBytes } = tree.nodes;
    const [read, hash] = [asRead(tree.nodes.record(node)), tree.nodes.record(node).hash(0)];
    const full = tree.nodes.reshape(node, false);
    expect([asRead(full), full.couldBePlain, tree.nodes.bytes]).toEqual([read, true, bytes + 32]);
    expect(tree.nodes.reshape(node, true).hash(0)).toBe(hash);
    expect(tree.nodes).toMatchObject({ bytes, contentBytes });
  });

  test.each([
    ['a child', (tree) => tree.delete(tree.create(Span.of('/größe/child'), data, acl, NodeKind.Persistent, 0))],
    ['another ACL', (tree, node) => tree.setAcl(node, acl)],
  ])('is plain no more after %s, and a snapshot that began before still shows it so', (_, change) => {
    const { tree, node } = treeWith(data);
    const { digest } = tree;
    const encoder = new SnapshotEncoder(tree);
    change(tree, node);
    expect(tree.nodes.record(node).couldBePlain).toBe(false);
    expect(tree.nodes.record(node).data(new Span()).text()).toBe(data.length < 0 ? '' : data.text());
    for (const [snapshot, expected] of [
      [encoder, digest],
      [new SnapshotEncoder(tree), tree.digest],
    ]) {
      const decoder = new SnapshotDecoder(1);
      for (let chunk = snapshot.next(); chunk !== null; chunk = snapshot.next()) decoder.add(chunk);
      expect(decoder.finish().digest).toBe(expected);
    }
  });
});
