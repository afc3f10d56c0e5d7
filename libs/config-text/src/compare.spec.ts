import fc from 'fast-check';
import { diffKeys, mergeKeys } from '.';

const keys = (values: Record<string, string>) => new Map(Object.entries(values));

it('tells an empty value from an absent key', () => {
  expect(diffKeys(keys({ same: '1', gone: '', b: '1' }), keys({ same: '1', b: '2', added: '' }))).toEqual([
    { key: 'added', before: null, after: '' },
    { key: 'b', before: '1', after: '2' },
    { key: 'gone', before: '', after: null },
  ]);
});

it('merges both sides, and keeps mine where they conflict', () => {
  const base = keys({ mine: '0', theirs: '0', alike: '0', both: '0', removed: '0' });
  const mine = keys({ mine: '1', theirs: '0', alike: '3', both: '1' });
  const theirs = keys({ mine: '0', theirs: '2', alike: '3', both: '2', removed: '2' });
  expect(mergeKeys(base, mine, theirs)).toEqual({
    merged: keys({ mine: '1', theirs: '2', alike: '3', both: '1' }),
    conflicts: [
      { key: 'both', base: '0', mine: '1', theirs: '2' },
      { key: 'removed', base: '0', mine: null, theirs: '2' },
    ],
  });
});

it('merges alike from either side, but for the conflicts', () => {
  const side = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('', 'x', 'y')).map(keys);
  fc.assert(
    fc.property(side, side, side, (base, mine, theirs) => {
      const { merged, conflicts } = mergeKeys(base, mine, theirs);
      const differing = diffKeys(merged, mergeKeys(base, theirs, mine).merged);
      expect(differing.map(({ key }) => key)).toEqual(conflicts.map(({ key }) => key));
    }),
    { seed: 1 },
  );
});
