import { failure, useConfigCommands } from './config-fixture';

const { platform, config, json, valuesOf, write } = useConfigCommands();
const PROFILES = 'a: 1\n---\nspring.config.activate.on-profile: prod\na: 2\n';

describe('parse', () => {
  const offline = { env: { QUORATE_URL: undefined, QUORATE_TOKEN: undefined } };

  it('prints one flat object of strings, without a server', async () => {
    write({ 'plain.yml': '\ufeff# 配置\r\ncountry: NO\r\nzip: 01\r\nhosts: [a, b]\r\n' });
    const { code, stdout } = await config('parse plain.yml', offline);
    expect([code, JSON.parse(stdout)]).toEqual([0, { country: 'NO', zip: '01', 'hosts[0]': 'a', 'hosts[1]': 'b' }]);
    expect(await json('parse - --format env', { ...offline, input: 'A=1.10' })).toEqual({ A: '1.10' });
  });

  it('names the profiles that it leaves out', async () => {
    write({ 'profiles.yaml': PROFILES });
    const { stdout, stderr } = await config('parse profiles.yaml');
    expect([JSON.parse(stdout), stderr]).toEqual([{ a: '1' }, expect.stringMatching(/prod.*--profile/)]);
    expect(await json('parse profiles.yaml --profile prod')).toEqual({ a: '2' });
  });

  it.each([
    ['twice.properties', 'a=1\na=2\n', /twice\.properties, line 2.*Duplicate/],
    ['latin.properties', Buffer.from('a=1\nb=é', 'latin1'), /line 2.*UTF-8/],
    ['large.yaml', `a: ${'x'.repeat(3 << 20)}`, /size limit of 2 MiB/],
    ['notes.txt', 'a=1', /--format/],
  ])('refuses %s', async (name, content, message) => {
    write({ [name]: content });
    expect(await config(`parse ${name}`)).toMatchObject({ ...failure(1, message), stdout: '' });
  });
});

describe('import and export', () => {
  it('preview, send each profile to its context, and remove keys only when told to', async () => {
    write({ 'billing.yaml': PROFILES, 'more.toml': 'b = 1.10' });
    expect((await config('import billing.yaml --dry-run')).stdout).toMatch(/billing \(new\)[^]*billing,prod \(new\)/);
    expect((await platform.request('/config/billing')).status).toBe(404);
    await json('import billing.yaml');
    await json('import more.toml billing');
    expect([await valuesOf('billing'), await valuesOf('billing,prod')]).toEqual([{ a: '1', b: '1.10' }, { a: '2' }]);
    await json('import more.toml billing --replace');
    expect(await valuesOf('billing')).toEqual({ b: '1.10' });
  });

  it.each(['yaml', 'json', 'properties', 'toml', 'env'])('give the same keys back as %s', async (format) => {
    const set = { 'a.b': '01', 'a.b.c': 'two\nlines', 'x/y 🙂': ' "q" ', password: 'hunter2' };
    await platform.publish(format, { baseRevision: 0, set, secret: { password: true } });
    await json(`export ${format} -o out.${format}`);
    expect(await json(`import out.${format} ${format} --replace`)).toMatchObject({ status: 'unchanged' });
  });
});

describe('apply', () => {
  it('publishes a folder as one change set, and then finds nothing to do', async () => {
    await platform.publish('orders', { baseRevision: 0, set: { stale: '1' } });
    write({
      'ci/orders.yaml': 'a: 1',
      'ci/orders-prod.properties': 'a=2',
      'ci/order-api.json': '{"b": 3}',
      'ci/._orders.yaml': '\0',
      'ci/README.md': '',
    });
    expect(await config('apply ci')).toMatchObject(failure(1, /order-api/));
    expect(await config('apply ci --app order-api --dry-run')).toMatchObject({
      ...failure(0, /Left out ci\/README\.md/),
      stdout: expect.stringContaining('- stale: 1'),
    });
    expect((await config('apply ci --app order-api --exit-code')).code).toBe(11);
    expect((await json('apply ci --app order-api')).releases).toHaveLength(3);
    const values = await Promise.all(['orders', 'orders,prod', 'order-api'].map(valuesOf));
    expect(values).toEqual([{ a: '1' }, { a: '2' }, { b: '3' }]);
    expect(await json('apply ci --exit-code')).toMatchObject({ status: 'unchanged' });
  });

  it('publishes nothing if one file is broken, and takes nothing empty for a wish', async () => {
    write({ 'bad/good.yaml': 'a: 1', 'bad/worse.yaml': 'a: 1\nb: [\n', 'empty/.keep': '', 'blank/orders.yaml': '\n' });
    expect(await config('apply bad')).toMatchObject(failure(1, /worse\.yaml, line \d/));
    expect((await platform.request('/config/good')).status).toBe(404);
    expect(await config('apply empty')).toMatchObject(failure(1, /holds no/));
    for (const line of ['apply blank', 'import blank/orders.yaml orders --replace']) {
      expect(await config(line)).toMatchObject(failure(1, /orders\.yaml.* is empty/));
    }
  });
});

test('a schema from a file stops what breaks it', async () => {
  const schema = { properties: { size: { type: 'integer' } } };
  write({ 'schema.json': `\ufeff// Sizes\r\n${JSON.stringify(schema)}\r\n`, 'twice.json': '{"type": 1,\n"type": 2}' });
  await platform.publish('pool', { baseRevision: 0, set: { size: 'some' } });
  expect(await config('schema set pool twice.json')).toMatchObject(failure(1, /twice\.json, line 2.*Duplicate/));
  expect(await config('schema set pool schema.json')).toMatchObject(failure(0, /breaks it: pool: size/));
  expect(await json('schema get pool')).toEqual(schema);
  expect(await json('schema list')).toMatchObject([{ app: 'pool' }]);
  expect((await config('schema check pool')).code).toBe(8);
  expect(await config('set pool size=many --dry-run')).toMatchObject(failure(8, /pool: size: .*integer/));
  await json('set pool size=3');
  expect(await json('schema check pool')).toEqual([]);
  await json('schema delete pool');
  expect(await json('set pool size=many')).toMatchObject({ status: 'published' });
});
