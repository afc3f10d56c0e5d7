import { Span, StatAt } from '@quorate/protocol';
import { DataTree, NodeKind } from '@quorate/tree';
import { clientOf, scratchDir, serve } from '../testing/fixture';
import { restore } from '../transfer';
import { imageOf } from '../transfer/image';

const MAX_INT = 2 ** 31 - 1;

/** A client of a server whose /a has been through billions of changes. */
async function withPreset(preset: (record) => void) {
  const tree = DataTree.initial(0);
  const node = tree.create(
    Span.of('/a'),
    Span.of(''),
    tree.aclOf(tree.nodes.record(1)).encoded,
    NodeKind.Persistent,
    0,
  );
  // This keeps the tree's digest true.
  preset(tree['beforeFullChange'](node));
  tree['afterChange'](tree.nodes.record(node));
  const dataDir = scratchDir();
  await restore(imageOf(tree, 1), { dataDir });
  return clientOf(await serve({ dataDir }));
}

test('at the end of its counter a sequential create fails, and no name repeats or goes negative', async () => {
  const client = await withPreset((record) => (record.creations = MAX_INT - 2));
  const next = () =>
    client.create('/a/n-', '', { sequential: true }).then(
      ({ path }) => path,
      ({ code }) => code,
    );
  const names = ['/a/n-2147483645', '/a/n-2147483646'];
  expect(await Promise.all([next(), next(), next()])).toEqual([...names, 'BadArguments']);
  for (const name of names) await client.delete(name);
  await client.create('/a/plain');
  expect(await next()).toBe('BadArguments');
  await expect(client.multi([{ type: 'create', path: '/a/n-', sequential: true }])).rejects.toMatchObject({
    code: 'BadArguments',
  });
});

test.each([
  [MAX_INT - 1, [MAX_INT, -MAX_INT - 1, -MAX_INT]],
  [-3, [-2, 0, 1]],
])('versions go on from %d without ever being -1, which would match any', async (start, expected) => {
  const client = await withPreset((record) => {
    record.setStat(StatAt.Version, start);
    record.setStat(StatAt.Aversion, start);
  });
  const { acl } = await client.getAcl('/a');
  const before = [start, ...expected.slice(0, -1)];
  const written = await Promise.all(before.map((version) => client.setData('/a', '', { version })));
  const guarded = await Promise.all(before.map((version) => client.setAcl('/a', acl, { version })));
  expect(written.map(({ version }) => version)).toEqual(expected);
  expect(guarded.map(({ aversion }) => aversion)).toEqual(expected);
});
