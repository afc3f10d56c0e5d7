import { buildKeyTree, visibleNodes } from './key-tree';

const outline = (keys, collapsed = []) =>
  visibleNodes(buildKeyTree(keys), new Set(collapsed)).map(
    (node) => `${'  '.repeat(node.depth)}${node.label}${node.isKey ? '=' : ''}`,
  );

test('keys nest by their dots, in order', () => {
  expect(outline(['greeting', 'db.url', 'db.pool.size'])).toEqual(['db', '  pool', '    size=', '  url=', 'greeting=']);
});

test.each([[['a.b', 'a.b.c']], [['a.b.c', 'a.b']]])('a key has both a value and children: %j', (keys) => {
  expect(outline(keys)).toEqual(['a', '  b=', '    c=']);
  expect(buildKeyTree(keys)[0]).toMatchObject({ keysBelow: 2, children: [{ keysBelow: 1 }] });
});

test('list items sort by number', () => {
  expect(outline(['hosts[10]', 'hosts[2]'])).toEqual(['hosts[2]=', 'hosts[10]=']);
});

test('a collapsed node hides only what is below it', () => {
  expect(outline(['a.b.c', 'a.d', 'ab'], ['a.b'])).toEqual(['a', '  b', '  d=', 'ab=']);
});

test('every key appears exactly once, however odd', () => {
  const keys = ['.a', 'a', 'a.', 'a..b', '..', '__proto__.x', 'constructor', 'a/b c.😀'];
  const shown = visibleNodes(buildKeyTree(keys), new Set()).filter((node) => node.isKey);
  expect(shown.map((node) => node.path).sort()).toEqual(keys.toSorted());
});
