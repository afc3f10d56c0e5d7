import { readTree } from '@quorate/client';
import { AppSchema, SECRET_MASK } from '@quorate/contract';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../support/processes';
import { waitUntil } from '../support/wait';
import type { ConfigCenter } from './config-center';

export function describeSafety(center: ConfigCenter): void {
  const { release, values } = center;
  const get = (path: string) => center.platform.get(path);

  describe('a schema', () => {
    const schema = {
      required: ['db'],
      properties: {
        db: { required: ['url'], properties: { pool: { type: 'integer', maximum: 100 } } },
        mode: { enum: ['fast', 'safe'] },
        hosts: { items: { format: 'hostname' } },
      },
    };
    const refusal = async (context: string, change: object) => {
      const baseRevision = (await center.platform.request(`/config/${context}`)).body.revision ?? 0;
      const { status, body } = await center.platform.publish(context, { baseRevision, ...change });
      expect(status).toBe(422);
      return body.errors.map(({ field, message }) => `${field} ${message}`);
    };

    it('is checked itself, and reports the config that breaks it already', async () => {
      await release('stock', { set: { 'db.pool': '500' } });
      await release('stock,prod', { set: { 'db.url': 'pg://a' } });
      const typo = await center.platform.send('PUT', '/schemas/stock', { schema: { requird: ['a'] } });
      expect([typo.status, typo.body.detail]).toEqual([400, expect.stringContaining('requird')]);
      const { problems } = AppSchema.parse(await center.platform.change('PUT', '/schemas/stock', { schema }));
      expect(problems).toContainEqual({
        context: 'stock,prod',
        key: 'db.pool',
        message: 'must be <= 100',
        blocking: false,
      });
    });

    it('lets an old fault block only a change of its key', async () => {
      await release('stock,prod', { set: { mode: 'fast' } });
      expect(await refusal('stock', { set: { 'db.pool': '400' } })).toContain('stock,prod: db.pool must be <= 100');
      await release('stock', { set: { 'db.pool': '10' } });
      expect((await get('/schemas/stock')).problems).toEqual([]);
    });

    it('judges the merged result, for each app that a shared change reaches', async () => {
      expect(await refusal('stock,prod', { remove: ['db.url'] })).toEqual(['stock,prod: db.url is required']);
      expect(await refusal('stock,qa', { set: { mode: 'safe' } })).toEqual(['stock,qa: db.url is required']);
      expect(await refusal('application,prod', { set: { 'hosts[0]': 'ok', 'hosts[1]': 'not ok' } })).toEqual([
        'stock,prod: hosts[1] must match format "hostname"',
      ]);
      expect(await refusal('application', { set: { mode: 'wild' } })).toContain(
        'stock: mode must be one of fast, safe',
      );
      await release('application,prod', { set: { mode: 'hidden by stock,prod' } });
      await release('application,prod', { delete: true });
    });

    it('lets a change set move a required key between layers', async () => {
      const releases = [
        { context: 'stock', baseRevision: 2, set: { 'db.url': 'pg://a' } },
        { context: 'stock,prod', baseRevision: 2, remove: ['db.url'] },
      ];
      expect((await center.platform.send('POST', '/change-sets', { releases })).status).toBe(201);
      await center.platform.change('DELETE', '/schemas/stock');
    });
  });

  describe('a secret', () => {
    const SECRET = 'tiger-lily';
    let editor;
    const reveal = async (key: string) => (await center.platform.change('POST', '/config/bank/reveal', { key })).value;

    beforeAll(async () => {
      editor = await center.platform.addCaller('bank-editor', [{ role: 'editor', app: 'bank' }]);
      await release('bank', { set: { user: 'app', password: `${SECRET}-1` }, secret: { password: true } });
    });

    it('reaches its own app with its credential, and no other reader on the wire', async () => {
      const [own, other] = await Promise.all(['bank', 'cafe'].map((app) => center.platform.issueCredential(app)));
      const config = await (await center.connect({ credential: own })).config({ app: 'bank' });
      expect(config.current.get('password')).toBe(`${SECRET}-1`);
      await release('bank', { set: { password: `${SECRET}-2` } });
      await waitUntil('the new secret arrives', () => config.current.get('password') === `${SECRET}-2`);
      for (const options of [{}, { credential: other }]) {
        const { client } = await center.connect(options);
        await expect(client.getData('/secrets/bank/password')).rejects.toMatchObject({ code: 'NoAuth' });
      }
    });

    it('is in no answer, event, log, private znode or database file', async () => {
      const { platform } = center;
      const stream = await platform.follow();
      const operator = await platform.connectAsPlatform();
      await operator.setData('/secrets/bank/password', `${SECRET}-by-hand`);
      const baseRevision = (await get('/config/bank')).revision;
      const change = { releases: [{ context: 'bank', baseRevision, set: { password: `${SECRET}-3` } }] };
      const laidOpen = { releases: [{ context: 'bank', baseRevision, secret: { password: false } }] };
      const answers = [
        await platform.change('PATCH', '/drafts/bank', {
          baseRevision,
          edits: [{ key: 'password', value: `${SECRET}-4` }],
        }),
        await platform.change('PATCH', '/drafts/bank', { baseRevision, edits: [{ key: 'user', value: 'x' }] }),
        await platform.change('POST', '/change-sets/preview', change),
        await platform.change('POST', '/change-sets/preview', laidOpen),
        await platform.change('POST', '/proposals', change),
        await platform.change('POST', '/change-sets', { ...change, canary: { ids: ['none'] } }),
      ];
      const rows = await get('/audit?target=bank');
      const paths = [
        ...['', '/effective', '/export', '/canary', '/releases/1', '/releases/3', '/comparison?with=cart'].map(
          (end) => `/config/bank${end}`,
        ),
        ...['/config-search?q=password', '/znodes?path=/secrets/bank/password', '/znodes/children?path=/secrets/bank'],
        ...rows.map(({ id }) => `/audit/${id}`),
      ];
      const headers = { authorization: `Bearer ${platform.token}` };
      const texts = await Promise.all(
        paths.map(async (path) => (await fetch(`${platform.url}/api/v1${path}`, { headers })).text()),
      );
      expect(texts.slice(0, 8).filter((text) => !text.includes(SECRET_MASK))).toEqual([]);
      expect(await get(`/config-search?q=${SECRET}`)).toEqual([]);
      const znodes = [...(await readTree(operator, '/quorate'))].filter(
        ([path]) => !path.startsWith('/quorate/canary-secrets'),
      );
      const files = readdirSync(platform.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
      const dump = platform.database ? (await run('pg_dump', [platform.database])).stdout : '';
      expect(dump || files.map(({ name }) => name).join()).toMatch(/config\.release\tbank|quorate\.db/);
      const everything = [
        dump,
        ...[JSON.stringify([answers, stream.events]), ...texts, platform.process.stdout, platform.process.stderr],
        ...znodes.map(([, { data }]) => data.toString()),
        ...files.map(({ name }) => readFileSync(join(platform.dataDir, name), 'latin1')),
      ];
      expect(everything.filter((text) => text.includes(SECRET)).map((text) => text.slice(0, 300))).toEqual([]);
      await platform.change('POST', `/config/bank/canary/${answers[5].canary.id}/abort`);
      await platform.change('POST', `/proposals/${answers[4].id}/reject`);
      stream.close();
      await operator.close();
    });

    it('is revealed, laid open or copied only with the permission, and a reveal is audited', async () => {
      const baseRevision = 3;
      const copy = { from: 'bank', revision: 3, keys: ['password'] };
      const refused = [
        await editor.send('POST', '/config/bank/reveal', { key: 'password' }),
        await editor.send('POST', '/config/bank/releases', { baseRevision, secret: { password: false } }),
        await editor.send('POST', '/config/bank,dev/releases', { baseRevision: 0, copy }),
      ];
      expect(refused.map(({ status }) => status)).toEqual([403, 403, 403]);
      expect(await reveal('password')).toBe(`${SECRET}-by-hand`);
      expect(await get('/audit?action=config.reveal')).toMatchObject([
        { target: 'bank', summary: 'Revealed password' },
      ]);
      await release('bank,dev', { copy });
      expect(await values('bank,dev')).toEqual({ password: SECRET_MASK });
    });

    it('is never replaced by its mask', async () => {
      await release('bank', { set: { ...(await values('bank')), user: 'other' } });
      const edits = [{ key: 'password', value: SECRET_MASK }];
      const { version } = await center.platform.change('PATCH', '/drafts/bank', {
        baseRevision: 4,
        edits,
        discard: ['user'],
      });
      expect(await reveal('password')).toBe(`${SECRET}-by-hand`);
      await release('bank', { draft: version });
      expect(await reveal('password')).toBe(`${SECRET}-4`);
      const { status, body } = await center.platform.publish('bank,qa', { baseRevision: 0, set: await values('bank') });
      expect([status, body.detail]).toEqual([400, expect.stringContaining('password: is the mask of a secret')]);
    });

    it('that was plain is masked in its earlier history too, and is restored as a secret', async () => {
      await release('bank', { set: { pin: '1111' } });
      await release('bank', { set: { pin: '2222' } });
      await release('bank', { secret: { pin: true } });
      const changes = await Promise.all(
        [6, 7, 8].map(async (at) => (await get(`/config/bank/releases/${at}`)).changes),
      );
      expect(JSON.stringify(changes)).not.toMatch(/1111|2222/);
      await release('bank', { restore: 6 });
      expect([(await values('bank')).pin, await reveal('pin')]).toEqual([SECRET_MASK, '1111']);
      await release('bank', { restore: 1 });
      expect(await reveal('password')).toBe(`${SECRET}-1`);
    });
  });
}
