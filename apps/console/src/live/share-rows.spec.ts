import { shareRows } from './share-rows';

const page = (...rows) => ({ total: rows.length, data: rows.map(([id, zone]) => ({ id, metadata: { zone } })) });

test('a row keeps its object when it moves, and loses it when it changes', () => {
  const before = shareRows(undefined, page(['b', 1], ['c', 1]));
  const after = shareRows(before, page(['a', 1], ['b', 1], ['c', 2]));
  expect(after).toEqual(page(['a', 1], ['b', 1], ['c', 2]));
  expect(after.data[1]).toBe(before.data[0]);
});

test('an equal page is the same page', () => {
  const before = page(['a', 1]);
  expect(shareRows(before, page(['a', 1]))).toBe(before);
});
