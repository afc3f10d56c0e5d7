import { dataOf, inView, showData, typedOf, viewsOf } from './data-views';

const text = (value) => ({ encoding: 'utf8', value });

test('JSON is indented without rounding a number', () => {
  const data = text('{"id":72057594037927937,"v":1.10}');
  expect(viewsOf(data)).toEqual(['json', 'text', 'hex']);
  expect(showData(data, 'json')).toBe('{\n  "id": 72057594037927937,\n  "v": 1.10\n}');
});

test('switching views changes no byte', () => {
  const data = text('\ufeff中文\r\n');
  expect(dataOf(inView(inView(typedOf(data), 'hex'), 'text'))).toEqual(data);
});

test('bytes that are no text stay in hex', () => {
  const typed = typedOf({ encoding: 'base64', value: '/wA=' });
  expect(typed).toEqual({ view: 'hex', text: 'ff 00' });
  expect(() => inView(typed, 'text')).toThrow('not UTF-8');
});

test('broken JSON is saved only as text', () => {
  expect(() => dataOf({ view: 'json', text: '{"a":' })).toThrow('choose Text');
  expect(dataOf({ view: 'text', text: '{"a":' })).toEqual(text('{"a":'));
});
