import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { built } from '../../support/files';
import { freePort } from '../../support/ports';
import { startProcess } from '../../support/processes';
import { failure, useConfigCommands } from './config-fixture';

const { platform, config, json, valuesOf, write, optionsOf } = useConfigCommands();

describe('editing', () => {
  it('sets, reads and removes keys, and shows each diff', async () => {
    expect((await config('set orders url=pg://db?a=1 size=10 -m first')).stdout).toBe(
      'orders (new)\n  + size: 10\n  + url: pg://db?a=1\nPublished revision 1 of orders.\n',
    );
    expect((await config('set orders size 20')).stdout).toContain('~ size: 10 -> 20');
    expect((await config('get orders url')).stdout).toBe('pg://db?a=1');
    expect(await json('set orders size=20')).toMatchObject({ status: 'unchanged' });
    expect(await json('unset orders url')).toMatchObject({ status: 'published', releases: [{ revision: 3 }] });
    expect((await config('get orders')).stdout).toBe('KEY   VALUE\nsize  20\n');
    expect(await json('list')).toContainEqual(expect.objectContaining({ context: 'orders', revision: 3 }));
    expect(await config('set orders size=30 --base-revision 2')).toMatchObject(failure(3, /revision/));
    expect(await json('set orders size=30 --dry-run')).toMatchObject({ status: 'previewed' });
    expect(await valuesOf('orders')).toEqual({ size: '20' });
  });

  it("keeps any text as text, and off the terminal's controls", async () => {
    const [context, key, value] = ['a #?%,é', 'x/y 🙂', '\x1b[2J $(id) '];
    const { stdout } = await config(['set', context, `${key}=${value}`]);
    expect(stdout).toContain('+ x/y 🙂: "\\u001b[2J $(id) "');
    expect((await config(['get', context, key])).stdout).toBe(value);
    expect((await config(['get', context, 'constructor'])).code).toBe(2);
  });

  it('takes a document from a file, and shows the lines that change', async () => {
    write({ 'one.txt': '\ufeffa\r\nb\r\n', 'two.txt': 'a\nc\n' });
    await json('set documents page --file one.txt');
    expect(await valuesOf('documents')).toEqual({ page: 'a\nb\n' });
    expect((await config('set documents page --file two.txt')).stdout).toContain(
      '~ page:\n      a\n    - b\n    + c\n',
    );
  });

  it('shows layers, compares, promotes and searches', async () => {
    await platform.publish('application', { baseRevision: 0, set: { timeout: '5' } });
    await platform.publish('shop,test', { baseRevision: 0, set: { timeout: '1', flag: 'needle', other: 'x' } });
    expect((await config('effective shop,test')).stdout).toMatch(/timeout +1 +shop,test +5 \(application\)/);
    expect((await config('effective shop,prod timeout')).stdout).toBe('5');
    await json('promote shop,test shop,prod flag');
    expect(await valuesOf('shop,prod')).toEqual({ flag: 'needle' });
    expect(await config('compare shop,test shop,prod --exit-code')).toMatchObject({
      code: 11,
      stdout: expect.stringMatching(/other +x +\(none\)[^]*2 differences, and 1 equal key/),
    });
    await json('promote shop,test shop,prod --all');
    expect((await config('compare shop,test shop,prod --exit-code')).code).toBe(0);
    expect((await json('search NEEDLE')).map(({ context }) => context)).toEqual(['shop,prod', 'shop,test']);
  });

  it('lists the history, restores, deletes and undeletes', async () => {
    await platform.publish('past', { baseRevision: 0, set: { a: '1' }, comment: 'first' });
    await platform.publish('past', { baseRevision: 1, set: { a: '2', b: '3' } });
    expect((await config('history past 2')).stdout).toContain('  ~ a: 1 -> 2\n  + b: 3\n');
    await json('restore past 1');
    await json('delete past');
    expect((await config('get past')).code).toBe(2);
    expect(await json('list --deleted')).toMatchObject([{ context: 'past' }]);
    await json('undelete past');
    expect(await valuesOf('past')).toEqual({ a: '1' });
    expect((await json('history past -n 2')).map(({ revision }) => revision)).toEqual([5, 4]);
    await json('delete past');
    expect(await json('set past c=1')).toMatchObject({ releases: [{ revision: 7 }] });
  });

  it('asks at a terminal, and does nothing without a yes', async () => {
    await platform.publish('asked', { baseRevision: 0, set: { a: '1' } });
    for (const [answer, code, status] of [
      ['', 1, 200],
      ['y', 0, 404],
    ] as const) {
      const options = optionsOf({ env: { NODE: process.execPath, CLI: built('cli.js') } });
      const terminal = startProcess('script', ['-qec', '"$NODE" "$CLI" config delete asked', '/dev/null'], options);
      await terminal.waitForOutput(/- a: 1[^]*Publish this\?/);
      terminal.write(`${answer}\n`);
      expect((await terminal.exited).code).toBe(code);
      expect((await platform.request('/config/asked')).status).toBe(status);
    }
  });
});

test('a secret is printed by reveal alone, and only with the permission', async () => {
  const outputs = [await config('set vault password --secret --file -', { input: 'hunter2\r\n' })];
  await json('set vault user=app');
  for (const line of ['get vault', 'effective vault', 'history vault 1', 'search password', 'export vault']) {
    outputs.push(await config(line));
  }
  for (const { code, stdout } of outputs) expect([code, stdout]).toEqual([0, expect.stringContaining('••••')]);
  expect(JSON.stringify(outputs)).not.toContain('hunter2');
  expect(await config('get vault password')).toMatchObject({ ...failure(4, /config reveal/), stdout: '' });
  expect((await config('reveal vault password')).stdout).toBe('hunter2');
  const { token } = await platform.addCaller('editor-1', [{ role: 'editor' }]);
  expect((await config('reveal vault password', { env: { QUORATE_TOKEN: token } })).code).toBe(4);
  await json('secret vault user');
  expect((await json('get vault')).secretKeys.sort()).toEqual(['password', 'user']);
});

describe('a failure has its exit code and its cause', () => {
  it.each([
    ['get absent', {}, 2, /absent/],
    ['get ', {}, 1, /empty/],
    ['history absent', {}, 2, /absent/],
    ['acks absent --wait', {}, 2, /absent/],
    ['unset orders mistyped', {}, 2, /no key "mistyped"/],
    ['set orders a=1 hunter2', {}, 1, /^(?!.*hunter2).*Argument 2/],
    ['set orders a=1 a=2', {}, 1, /twice/],
    ['list', { QUORATE_TOKEN: '' }, 4, /QUORATE_TOKEN/],
    ['list', { QUORATE_TOKEN: 'wrong' }, 4, /token/i],
    ['list', { QUORATE_URL: 'localhost:8080' }, 1, /--url/],
  ])('%s %j', async (line, env, code, message) => {
    expect(await config(line, { env })).toMatchObject(failure(code, message));
  });

  it('an API that is down, as JSON', async () => {
    const { code, stderr } = await config('list --json', {
      env: { QUORATE_URL: `http://127.0.0.1:${await freePort()}` },
    });
    expect([code, JSON.parse(stderr).error]).toEqual([5, 'unavailable']);
  });

  it('a connection that breaks: unknown for a change, but not for its preview', async () => {
    let breaksAt = '';
    const proxy = createServer(async (request, response) => {
      if (request.url === breaksAt) return request.destroy();
      const { body } = await platform.request('/change-sets/preview', {
        method: 'POST',
        body: request,
        duplex: 'half',
      });
      response.end(JSON.stringify(body));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const env = { QUORATE_URL: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
    const codes: unknown[] = [];
    for (breaksAt of ['/api/v1/change-sets/preview', '/api/v1/change-sets']) {
      codes.push((await config('set broken a=1 --base-revision 0', { env })).code);
    }
    proxy.close();
    expect(codes).toEqual([5, 6]);
  });
});
