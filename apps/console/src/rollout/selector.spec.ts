import { itemsOf, selectorOf, typedOf } from './selector';

test('a selector comes back from the form as it was', () => {
  const selector = { percent: 12.5, ids: ['a,b'], metadata: { zone: 'a=b', empty: '' } };
  expect(selectorOf(typedOf(selector))).toEqual(selector);
});

test.each([
  ['ids', [' one, two\nthree ', 'one', 'a, b'], ['one', 'two', 'three', 'a, b']],
  [
    'metadata',
    ['zone=a, version=2 rack=7', 'tags=x,y', 'team = a b'],
    ['zone=a', 'version=2', 'rack=7', 'tags=x,y', 'team = a b'],
  ],
])('a pasted list of %s is taken apart', (field, texts, items) => {
  expect(itemsOf(field, texts, ['a, b'])).toEqual(items);
});

test('spaces around what was typed do not count', () => {
  expect(selectorOf({ percent: '', ids: ['one'], metadata: [' zone = a '] })).toEqual({
    ids: ['one'],
    metadata: { zone: 'a' },
  });
});

test.each([
  [['zone'], 'as key=value'],
  [['zone=a', 'zone=b'], 'two values of zone'],
])('the metadata %j is refused', (metadata, cause) => {
  expect(() => selectorOf({ percent: '', ids: [], metadata })).toThrow(cause);
});
