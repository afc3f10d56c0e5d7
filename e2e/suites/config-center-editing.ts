import { FORMATS } from '@quorate/config-text';
import {
  ChangeSetPreview,
  ChangeSetResult,
  Comparison,
  Draft,
  EffectiveConfig,
  ImportPreview,
} from '@quorate/contract';
import type { ConfigCenter } from './config-center';

export function describeEditing(center: ConfigCenter): void {
  const { release, values } = center;
  const post = (path: string, body?: object) => center.platform.send('POST', path, body);
  const get = (path: string) => center.platform.get(path);

  describe('a change set', () => {
    const releases = [
      { context: 'cart', baseRevision: 0, set: { a: '1' } },
      { context: 'cart,prod', baseRevision: 0, set: { a: '2' } },
    ];

    it('is previewed without a change, and then written in one transaction', async () => {
      const preview = ChangeSetPreview.parse((await post('/change-sets/preview', { releases })).body);
      expect(preview.diffs.map(({ changes }) => changes)).toEqual([
        [{ key: 'a', before: null, after: '1' }],
        [{ key: 'a', before: null, after: '2' }],
      ]);
      expect(await get('/config?q=cart')).toEqual([]);
      const result = ChangeSetResult.parse((await post('/change-sets', { releases, comment: 'Both' })).body);
      expect(result.releases).toMatchObject(preview.diffs.map(({ changes }) => ({ changes, comment: 'Both' })));
      const { client } = await center.connect();
      const stats = await Promise.all(['cart', 'cart,prod'].map((name) => client.exists(`/config/${name}/a`)));
      expect(stats[0]!.mzxid).toBe(stats[1]!.mzxid);
    });

    it('changes no context if one of them is stale', async () => {
      const { status, body } = await post('/change-sets', {
        releases: [{ ...releases[0], baseRevision: 1, set: { a: '3' } }, releases[1]],
      });
      expect([status, body.detail]).toEqual([409, expect.stringContaining('cart,prod is at revision 1')]);
      expect(await values('cart')).toEqual({ a: '1' });
    });

    it.each([
      [{ releases: [releases[0], releases[0]] }, 'releases.1.context: is in the change set twice'],
      [{ releases: [{ ...releases[0], restore: 1 }] }, 'releases.0.restore: cannot go with "set"'],
      [{ releases, canary: { percent: 5 } }, 'canary: is for one context at a time'],
      [{ releases: [releases[0]], canary: {} }, 'canary: selects no instance: give a percent, ids or metadata'],
    ])('is refused with the cause: %j', async (request, detail) => {
      expect(await post('/change-sets', request)).toMatchObject({ status: 400, body: { detail } });
    });
  });

  describe('the layers', () => {
    beforeAll(async () => {
      await release('application', { set: { 'log.level': 'info', region: 'any' } });
      await release('application,eu', { set: { region: 'Europe' } });
      await release('shop', { set: { region: 'home', pool: '5' } });
      await release('shop,eu', { set: { pool: '50', cdn: 'on' } });
    });

    it('show where each value comes from, what it hides, and where Spring would differ', async () => {
      expect(EffectiveConfig.parse(await get('/config/shop,eu/effective')).keys).toMatchObject([
        { key: 'cdn', context: 'shop,eu', hides: [] },
        { key: 'log.level', context: 'application', value: 'info' },
        { key: 'pool', value: '50', hides: [{ context: 'shop', value: '5' }], springImportDiffers: false },
        { key: 'region', value: 'home', hides: [{ value: 'Europe' }, { value: 'any' }], springImportDiffers: true },
      ]);
    });

    it('are searched by key and by value, as far as the caller may read', async () => {
      expect(await get('/config-search?q=EUROPE')).toMatchObject([{ context: 'application,eu', key: 'region' }]);
      expect((await get('/config-search?q=pool')).map(({ id }) => id)).toEqual(['shop/pool', 'shop,eu/pool']);
      const other = await center.platform.addCaller('cart-viewer', [{ role: 'viewer', app: 'cart' }]);
      expect((await other.send('GET', '/config-search?q=pool')).body).toEqual([]);
      expect((await other.send('GET', '/config/cart/comparison?with=shop')).status).toBe(403);
    });

    it('are compared, and chosen keys promoted exactly as compared', async () => {
      const { differences, revision, otherRevision } = Comparison.parse(
        await get('/config/shop/comparison?with=shop,eu'),
      );
      expect(differences).toMatchObject([
        { key: 'cdn', before: null, after: 'on' },
        { key: 'pool', before: '5', after: '50' },
        { key: 'region', before: 'home', after: null },
      ]);
      const copy = { from: 'shop,eu', revision: otherRevision, keys: ['cdn', 'region'] };
      await release('shop', { baseRevision: revision, copy });
      expect(await values('shop')).toEqual({ cdn: 'on', pool: '5' });
      await release('shop,eu', { set: { pool: '5000' } });
      const late = await post('/config/shop/releases', { baseRevision: 2, copy: { ...copy, keys: ['pool'] } });
      expect(late.status).toBe(409);
    });
  });

  describe('a draft', () => {
    let editors;
    const edit = async (editor: number, change: object) =>
      Draft.parse((await editors[editor].send('PATCH', '/drafts/mail', change)).body);
    const publish = (editor: number, { version, revision }: Draft) =>
      editors[editor].send('POST', '/config/mail/releases', { baseRevision: revision, draft: version });

    beforeAll(async () => {
      await release('mail', { set: { host: 'a', port: '25', tls: 'off' } });
      editors = await Promise.all([1, 2].map((n) => center.platform.addCaller(`editor-${n}`, [{ role: 'editor' }])));
    });

    it("is its author's alone, and publishing ships only the version that was shown", async () => {
      await edit(1, {
        baseRevision: 1,
        edits: [
          { key: 'port', value: '587' },
          { key: 'from', value: 'x' },
        ],
      });
      const shown = await edit(0, { baseRevision: 1, edits: [{ key: 'port', value: '465' }] });
      const inAnotherTab = await edit(0, { baseRevision: 1, edits: [{ key: 'tls', value: 'on' }] });
      expect((await publish(0, shown)).body.detail).toContain('has changed since it was shown');
      expect((await publish(0, inAnotherTab)).body.summary).toBe('Changed port, tls');
      expect((await editors[0].send('GET', '/drafts')).body).toEqual([]);
      expect((await editors[1].send('GET', '/drafts')).body).toMatchObject([{ context: 'mail', editCount: 2 }]);
    });

    it('keeps its text through a conflict, even one with an edit that a stale tab never saw', async () => {
      const draft = await edit(1, { baseRevision: 1, edits: [{ key: 'tls', value: null }] });
      expect(draft.edits).toEqual([
        { key: 'from', value: 'x', secret: false, seen: null, theirs: null, conflict: false },
        { key: 'port', value: '587', secret: false, seen: '25', theirs: '465', conflict: true },
        { key: 'tls', value: null, secret: false, seen: 'off', theirs: 'on', conflict: true },
      ]);
      expect((await publish(1, draft)).status).toBe(409);
      await publish(1, await edit(1, { baseRevision: 2, resolve: ['port'], discard: ['tls'] }));
      expect(await values('mail')).toEqual({ from: 'x', host: 'a', port: '587', tls: 'on' });
    });

    it('loses no key to edits that are saved at once', async () => {
      const keys = ['k1', 'k2', 'k3', 'k4', 'k5', 'k6'];
      await Promise.all(keys.map((key) => edit(0, { baseRevision: 3, edits: [{ key, value: '1' }] })));
      expect((await edit(0, { baseRevision: 3 })).edits.map(({ key }) => key)).toEqual(keys);
      expect(await edit(0, { baseRevision: 3, discard: keys })).toMatchObject({ version: null, edits: [] });
    });
  });

  describe('history', () => {
    it('restores any revision as a new one, the first too, and across an outside edit', async () => {
      await release('past', { set: { a: '1', b: '1' } });
      await release('past', { set: { a: '2', c: '2' }, remove: ['b'] });
      const operator = await center.platform.connectAsPlatform();
      await operator.setData('/config/past/c', 'by hand').finally(() => operator.close());
      expect(await release('past', { restore: 1 })).toMatchObject({
        revision: 4,
        summary: 'Changed a; added b; removed c',
      });
      expect(await values('past')).toEqual({ a: '1', b: '1' });
      await release('past', { restore: 3 });
      expect(await values('past')).toEqual({ a: '2', c: 'by hand' });
      expect((await post('/config/past/releases', { baseRevision: 5, restore: 6 })).status).toBe(404);
    });

    it('undoes the deletion of a context, whose listeners never go back', async () => {
      const config = await (await center.connect()).config({ app: 'past' });
      expect(await release('past', { delete: true })).toMatchObject({ revision: 6, summary: 'Deleted the context' });
      expect((await center.platform.request('/config/past')).body.detail).toContain('restore its revision 5');
      expect(await get('/config?q=past')).toEqual([]);
      expect(await get('/config?deleted=true')).toMatchObject([{ context: 'past', revision: 6, deleted: true }]);
      await center.platform.shows('/config/past/acks', { revision: 6, total: 1, applied: 1 });
      expect(config.current.get('a')).toBeUndefined();
      await release('past', { restore: 5 });
      expect(await get('/config/past')).toMatchObject({ revision: 7, values: { a: '2', c: 'by hand' } });
    });
  });

  describe('files', () => {
    const importing = async (request: object) => ImportPreview.parse((await post('/change-sets/import', request)).body);

    it.each(FORMATS)('exported as %s import to the same keys and values', async (format) => {
      const set = { 'a.b': '1', 'a.b.c': '01', country: 'NO', 'hosts[0]': 'x', 'k/ 🔑': '多行\n"text"\\n' };
      await release(`out-${format}`, { set });
      const { url, token } = center.platform;
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${url}/api/v1/config/out-${format}/export?format=${format}`, { headers });
      const name = /filename="?([^"]+)/.exec(response.headers.get('content-disposition')!)![1];
      const files = [{ name, content: await response.text() }];
      await post('/change-sets', { releases: (await importing({ files, context: `in-${format}` })).releases });
      expect(await values(`in-${format}`)).toEqual(set);
      expect((await importing({ files, context: `in-${format}` })).diffs).toEqual([]);
    });

    it('go to the contexts that their names and documents say, and may replace what is there', async () => {
      await release('bill', { set: { old: '1', password: 'kept' }, secret: { password: true } });
      const files = [
        { name: 'bill.yaml', content: 'zip: 01\n---\nspring.config.activate.on-profile: dev\ndebug: on\n' },
        { name: 'bill-prod.properties', content: '\uFEFFversion=1.10\r\n' },
      ];
      await post('/change-sets', { releases: (await importing({ files, replace: true })).releases });
      expect(Object.keys(await values('bill'))).toEqual(['password', 'zip']);
      expect([await values('bill,dev'), await values('bill,prod')]).toEqual([{ debug: 'on' }, { version: '1.10' }]);
    });

    it.each([
      ['a: 1\na: 2\n', /^bad\.yaml.*\b2\b.*[Dd]uplicate/],
      ['a: [1\n', /^bad\.yaml.*\d/],
      ['\n', /^bad\.yaml.*(empty|blank)/],
      ['__proto__: 1\n', /__proto__/],
    ])('that are broken are refused with the place and the cause: %j', async (content, detail) => {
      const { status, body } = await post('/change-sets/import', {
        files: [{ name: 'bad.yaml', content }],
        context: 'bad',
      });
      expect([status, body.detail]).toEqual([400, expect.stringMatching(detail)]);
    });
  });
}
