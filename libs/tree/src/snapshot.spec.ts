import { OPEN_ACL, Span } from '@quorate/protocol';
import { AclList } from './acl-list';
import { DataTree, NodeKind, SnapshotDecoder, SnapshotEncoder } from './index';

test.each([0, 100, 1000])('a snapshot shows its first instant, with %i writes while each chunk is in use', (writes) => {
  const tree = DataTree.initial(0);
  const acl = new AclList(OPEN_ACL).encoded;
  const nodes = Array.from({ length: 5000 }, (_, index) =>
    tree.create(Span.of(`/${index}`), Span.of(`${index}`.padEnd(1000)), acl, NodeKind.Persistent, 0),
  );
  const { digest } = tree;
  const encoder = new SnapshotEncoder(tree);
  const decoder = new SnapshotDecoder(1);
  for (let chunk = encoder.next(); chunk !== null; chunk = encoder.next()) {
    for (const node of nodes.splice(0, writes * 2).slice(writes)) tree.setData(node, Span.of('later'));
    decoder.add(chunk);
  }
  const loaded = decoder.finish();
  expect([loaded.digest, loaded.nodes.count]).toEqual([digest, tree.nodes.count]);
});
