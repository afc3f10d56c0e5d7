import { diffLines } from './line-diff';

const signs = { same: ' ', removed: '-', added: '+' };
const show = (before, after) =>
  diffLines(before, after).map((line) => (line.kind === 'gap' ? `(${line.count})` : signs[line.kind] + line.text));
const numbered = (count, prefix = '') => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

test('an empty value differs from a missing key', () => {
  expect(show(null, '')).toEqual(['+']);
  expect(show('', null)).toEqual(['-']);
});

test('a change of white space alone shows', () => {
  expect(show('a', 'a ')).toEqual(['-a', '+a ']);
  expect(show('a', 'a\n')).toEqual([' a', '+']);
});

test('unchanged lines far from a change are folded', () => {
  const lines = numbered(20);
  expect(show(lines.join('\n'), lines.with(10, 'x').join('\n')).join('|')).toBe('(7)| 7| 8| 9|-10|+x| 11| 12| 13|(6)');
});

test('a long document that was rewritten shows whole', () => {
  const [before, after] = [numbered(5000, 'old'), numbered(5000, 'new')];
  expect(show(before.join('\n'), after.join('\n'))).toEqual([
    ...before.map((l) => `-${l}`),
    ...after.map((l) => `+${l}`),
  ]);
});
