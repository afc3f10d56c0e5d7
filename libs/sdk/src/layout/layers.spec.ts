import { z } from 'zod';
import { judge } from '../config/schema';
import { isSelected } from './canaries';
import { mergeLayers } from './layers';
import { nestLayers } from './nesting';

const layer = (context: string, values: Record<string, string>, secretKeys: string[] = []) => ({
  context,
  revision: 1,
  values: new Map(Object.entries(values)),
  secretKeys: new Set(secretKeys),
});

it('merges layers, with the source of each value and what it hides', () => {
  const merged = mergeLayers([layer('orders', { a: '1' }, ['b']), layer('application', { a: '2', b: '3' })]);
  expect(Object.fromEntries(merged)).toEqual({
    a: { context: 'orders', value: '1', secret: false, hides: [{ context: 'application', value: '2', secret: false }] },
    b: { context: 'orders', value: null, secret: true, hides: [{ context: 'application', value: '3', secret: false }] },
  });
});

describe('nested values', () => {
  it('take a list whole from the highest layer that starts it', () => {
    const high = layer('orders', { 'hosts[0].name': 'a', 'ports[1]': '2', none: '' });
    const low = layer('application', {
      'hosts[0].tls': 'x',
      'hosts[1].name': 'y',
      'ports[0]': '0',
      'ports[1]': '1',
      'none[0]': 'z',
    });
    expect(nestLayers([high, low])).toEqual({ hosts: [{ name: 'a' }], ports: ['0', '2'], none: '' });
  });

  it('keep a key that is also a parent, and leave prototypes alone', () => {
    const tree = nestLayers([
      layer('orders', { 'a.b': '1', 'a.b.c': '2', '__proto__.x': '3', [`${'d.'.repeat(50_000)}d`]: '4' }),
    ]);
    expect(tree.a).toEqual({ b: '1', 'b.c': '2' });
    expect([Object.keys(tree), 'x' in {}]).toEqual([['a', '__proto__', 'd'], false]);
  });
});

it('selects about the percentage of a canary, and drops none when it is raised', () => {
  const instances = Array.from({ length: 2000 }, (_, index) => ({ id: `i${index}`, metadata: {} }));
  const [none, few, half, all] = [0, 10, 50, 100].map((percent) =>
    instances.filter((instance) => isSelected({ id: 'c', selector: { percent, metadata: {} } }, instance)),
  );
  expect([none, few, half, all].map(({ length }) => Math.round(length / 100))).toEqual([0, 2, 10, 20]);
  expect(few.every((instance) => half.includes(instance))).toBe(true);
});

describe('the reason for a rejection', () => {
  const layers = [layer('orders', { user: 'u', 'db.key': '{"hunter2": 1}' }, ['db.key'])];
  const complaint = (message: (value) => string, path: string[] = []) =>
    z.any().superRefine((value, context) => context.addIssue({ code: 'custom', message: message(value), path }));
  const withKey = (key: z.ZodType) => z.object({ db: z.object({ key }) });

  it.each([
    ['a part of it', withKey(complaint((key) => key.slice(2, 9)))],
    [
      'a path into it',
      withKey(
        z
          .string()
          .transform((key) => JSON.parse(key))
          .pipe(z.record(z.string(), z.string())),
      ),
    ],
    ['its parent', z.object({ db: complaint(({ key }) => key.toUpperCase()) })],
    ['a check across keys', complaint((config) => JSON.stringify(config), ['user'])],
    ['an exception', withKey(z.string().transform((key) => BigInt(key.slice(2))))],
  ])('holds no secret through %s', async (_, schema) => {
    const { reason } = await judge(layers, schema);
    expect(reason).toContain('not valid');
    expect(reason).not.toMatch(/hunter2/i);
  });

  it('names a withheld secret whose parent is missing for want of it', async () => {
    const { reason } = await judge([layer('orders', {}, ['db.key'])], withKey(z.string()));
    expect(reason).toMatch(/^db.key: it is a secret that this process may not read/);
  });

  it('keeps the message about a plain key', async () => {
    const { reason } = await judge(layers, z.object({ user: complaint((user) => `${user} is too short`) }));
    expect(reason).toBe('user: u is too short');
  });
});
