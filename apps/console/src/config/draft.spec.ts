import { changesOf, kindOf, releaseOf, withEdit, withLineBreaksOf, withoutDone } from './draft';

const values = (object) => new Map(Object.entries(object));
const draftOf = (...edits) =>
  edits.reduce((draft, [key, seen, value]) => withEdit(draft, key, { seen, value }), new Map());

test('a release holds exactly the edits', () => {
  const draft = draftOf(['size', '10', '20'], ['old', 'x', null], ['blank', null, '']);
  const changes = changesOf(draft, values({ size: '10', old: 'x', untouched: '1' }));
  expect(changes.map(kindOf)).toEqual(['added', 'removed', 'changed']);
  expect(changes.some((change) => change.conflicts)).toBe(false);
  expect(releaseOf(changes)).toEqual({ set: { blank: '', size: '20' }, remove: ['old'] });
});

test('an edit back to the published value is no edit', () => {
  expect(draftOf(['size', '10', '20'], ['size', '10', '10'], ['new', null, '1'], ['new', null, null]).size).toBe(0);
});

test.each([
  ['changed', ['size', '10', '20'], { size: '15' }],
  ['removed', ['size', '10', '20'], {}],
  ['added', ['size', null, '20'], { size: '15' }],
  ['changed, when the user removes it,', ['size', '10', null], { size: '15' }],
])('a key that someone else %s conflicts', (_, edit, published) => {
  expect(changesOf(draftOf(edit), values(published))).toEqual([
    { key: 'size', before: published.size ?? null, after: edit[2], conflicts: true },
  ]);
});

test('an edit that someone else has already published drops out', () => {
  expect(changesOf(draftOf(['size', '10', '20'], ['old', 'x', null]), values({ size: '20' }))).toEqual([]);
});

test('editing keeps the line breaks that a value had', () => {
  expect(withLineBreaksOf('a\r\nb', 'a\nc\nd')).toBe('a\r\nc\r\nd');
  expect(withLineBreaksOf('a\nb', 'a\nc')).toBe('a\nc');
  expect(withLineBreaksOf('a\r\nb\nc\r', 'a\nb\nc\n')).toBe('a\r\nb\nc\r');
});

test('a release retires its own edits, but none that was made while it was under way', () => {
  const draft = draftOf(['sent', '1', '2'], ['gone', '1', null], ['again', '1', '3'], ['later', '1', null]);
  const sent = values({ sent: '2', gone: null, again: '2' });
  expect([...withoutDone(draft, (key) => sent.get(key)).keys()]).toEqual(['again', 'later']);
});
