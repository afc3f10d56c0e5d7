import { faultOf, metadataOf, pairsOf } from './metadata';

const pairs = (...rows) => rows.map(([key, value]) => ({ key, value }));

test('typed rows become metadata, without blank rows or space around keys', () => {
  const metadata = metadataOf(pairs([' zone ', ' a '], ['', ''], ['__proto__', 'x'], ['empty', '']));
  expect(JSON.stringify(metadata)).toBe('{"zone":" a ","__proto__":"x","empty":""}');
});

test('a row that would be lost is a fault', () => {
  const rows = pairs(['zone', 'a'], ['zone ', 'b'], [' ', 'c'], ['instance_status', 'DOWN'], ['', ''], ['', '']);
  expect(rows.map((_, index) => faultOf(rows, index))).toEqual([
    undefined,
    'This key is given twice.',
    'This value needs a key.',
    expect.stringContaining('drain'),
    undefined,
    undefined,
  ]);
});

test("the mark of a drain is not the instance's own metadata", () => {
  expect(pairsOf({ instance_status: 'OUT_OF_SERVICE', zone: 'a' })).toEqual(pairs(['zone', 'a']));
});
