import { SECRET_MASK } from '@quorate/contract';
import { changeFor, findDamagedMask, withEdits, withLineBreaksOf } from './draft';

const map = (values) => new Map(Object.entries(values));

test('edits add, change and remove keys', () => {
  const edits = map({ a: { key: 'a', value: null }, b: { key: 'b', value: '' }, d: { key: 'd', value: '4' } });
  expect(withEdits(map({ a: '1', b: '2', c: '3' }), edits)).toEqual(map({ b: '', c: '3', d: '4' }));
});

test('a key that was typed back to what its author saw leaves the draft', () => {
  const seen = map({ back: '1', changed: '1', removed: '1', untouched: '1' });
  const typed = map({ back: '1', changed: '2', untouched: '1' });
  expect(changeFor(['back', 'changed', 'removed', 'half-typed'], typed, seen)).toEqual({
    edits: [
      { key: 'changed', value: '2' },
      { key: 'removed', value: null },
    ],
    discard: ['back', 'half-typed'],
  });
});

test.each([
  [SECRET_MASK, undefined],
  ['new password', undefined],
  [`${SECRET_MASK}x`, 'password'],
  [SECRET_MASK.slice(1), 'password'],
])('a secret typed as %s', (value, damaged) => {
  const shown = map({ password: SECRET_MASK, list: 'a' });
  expect(findDamagedMask(shown, map({ password: value, list: '• a' }))).toBe(damaged);
});

test.each([
  ['a\r\nb', 'a\nc', 'a\r\nc'],
  ['a\rb\r\nc\n', 'a\nb\nc\n', 'a\rb\r\nc\n'],
  ['a\nb', 'a\nc', 'a\nc'],
])('%j, typed as %j, is saved as %j', (original, typed, saved) => {
  expect(withLineBreaksOf(original, typed)).toBe(saved);
});
