import type { Instance } from './layout/instances';
import { Picker, type PickOptions } from './picker';

function pickerOf(fieldsById: Record<string, object>, zone: string | null = null) {
  const instances = Object.entries(fieldsById).map(
    ([id, fields]) => ({ id, address: id, port: 80, status: 'up', weight: 1, metadata: {}, ...fields }) as Instance,
  );
  let draws = 0;
  return new Picker('orders', instances, zone, () => ((draws++ % 1000) + 0.5) / 1000);
}

const picks = (picker: Picker, count: number, options: (index: number) => PickOptions = () => ({})) =>
  Array.from({ length: count }, (_, index) => picker.pick(options(index)).id);
const tally = (ids: string[]) => ids.reduce((counts, id) => ({ ...counts, [id]: (counts[id] ?? 0) + 1 }), {} as object);
const chosen = (picker: Picker, options: PickOptions = {}) => [...new Set(picks(picker, 12, () => options))].sort();
const byKey = (picker: Picker) => picks(picker, 6000, (index) => ({ key: `user-${index}` }));

it('goes round in exact proportion to the weights, and interleaves', () => {
  const picker = pickerOf({ a: { weight: 50 }, b: { weight: 30.5 }, c: { weight: 19.5 } });
  const cycle = picks(picker, 200);
  expect(tally(cycle)).toEqual({ a: 100, b: 61, c: 39 });
  expect(cycle.join('')).not.toMatch(/(.)\1\1/);
});

it('draws at random by weight', () => {
  const picker = pickerOf({ a: { weight: 3 }, b: {} });
  expect(tally(picks(picker, 1000, () => ({ strategy: 'random' })))).toEqual({ a: 750, b: 250 });
});

it('spreads keys by weight, whatever the order and the ids', () => {
  const owners = byKey(pickerOf({ a: { weight: 3 }, b: { weight: 2 }, c: {} }));
  const shares = Object.entries(tally(owners)).map(([id, count]) => [id, Math.round(count / 200) / 5]);
  expect(Object.fromEntries(shares)).toEqual({ a: 3, b: 2, c: 1 });
  const restarted = byKey(pickerOf({ c: {}, b: { weight: 2 }, z: { address: 'a', weight: 3 } }));
  expect(restarted).toEqual(owners.map((id) => (id === 'a' ? 'z' : id)));
});

it('moves only the keys of an instance that goes', () => {
  const before = byKey(pickerOf({ a: {}, b: {}, c: { weight: 2 } }));
  const after = byKey(pickerOf({ a: {}, b: {}, c: { status: 'suspect' } }));
  expect(new Set(before.filter((id, index) => id !== after[index]))).toEqual(new Set(['c']));
});

const [east, west] = [{ metadata: { zone: 'east' } }, { metadata: { zone: 'west' } }];

it.each([
  ['only what is up', { a: {}, b: { status: 'suspect' }, c: { status: 'unhealthy' } }, ['a']],
  [
    'the doubtful if none is up',
    { a: { status: 'draining' }, b: { status: 'suspect' }, c: { status: 'unhealthy' } },
    ['b', 'c'],
  ],
  ['nothing of weight 0', { a: { weight: 0 }, b: {} }, ['b']],
  ['evenly if all weigh 0', { a: { weight: 0 }, b: { weight: 0 } }, ['a', 'b']],
  ['its own zone', { a: east, b: west, c: {} }, ['a']],
  ['another zone over a sick instance', { a: { ...east, status: 'unhealthy' }, b: west }, ['b']],
  ['another zone over weight 0', { a: { ...east, weight: 0 }, b: west }, ['b']],
])('picks %s', (_, instances, expected) => {
  expect(chosen(pickerOf(instances, 'east'))).toEqual(expected);
});

it('takes a zone and a filter for each call, and never falls back across the filter', () => {
  const picker = pickerOf({ a: east, b: west, c: { metadata: { version: '2' }, status: 'unhealthy' } }, 'east');
  expect(chosen(picker, { zone: 'west' })).toEqual(['b']);
  expect(chosen(picker, { zone: null })).toEqual(['a', 'b']);
  expect(chosen(picker, { metadata: { version: '2' } })).toEqual(['c']);
});

it.each([
  [{}, {}, 'No instance of orders can be called: none is registered'],
  [{ a: { status: 'draining' } }, {}, 'all are draining'],
  [{ a: {} }, { metadata: { version: '2' } }, 'none has the metadata {"version":"2"}'],
  [{ a: {} }, { metadata: { version: 2 } }, 'it must be a string'],
  [{ a: {} }, { strategy: 'hash' }, 'needs a string or a number'],
  [{ a: {} }, { strategy: 'fastest' }, 'Invalid strategy "fastest"'],
])('says why it cannot pick from %j with %j', (instances, options, message) => {
  expect(() => pickerOf(instances).pick(options as PickOptions)).toThrow(message);
});
