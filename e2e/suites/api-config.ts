import { type Client, connect, deleteTree, OPEN_ACL } from '@quorate/client';
import { AuditDetail, ConfigValues, Release } from '@quorate/contract';
import { readContext } from '@quorate/sdk';
import { type Platform, startPlatform } from '../support/platform';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';

/** How config behaves on either kind of server. */
export function describeConfig(startServer: () => Promise<TestServer>): void {
  let server: TestServer;
  let platform: Platform;
  let anonymous: Client;
  let operator: Client;

  beforeAll(async () => {
    server = await startServer();
    platform = await startPlatform({ connect: server.connectString });
    anonymous = await connect(server.connectString);
    operator = await platform.connectAsPlatform();
  });

  afterAll(async () => {
    await Promise.all([anonymous?.close(), operator?.close(), platform?.stop()]);
    await server?.stop();
  });

  const text = async (path: string) => (await anonymous.getData(path)).data.toString();

  describe('a release', () => {
    it('writes a znode per key, and an audit row, in one transaction', async () => {
      const set = { 'db.pool.size': '10', 'db.url': 'pg://a' };
      const first = await platform.publish('orders,prod', { baseRevision: 0, set });
      expect(first.status).toBe(201);
      expect(Release.parse(first.body)).toMatchObject({ revision: 1, author: 'admin-token', changeCount: 2 });

      const { body: second } = await platform.publish('orders,prod', {
        baseRevision: 1,
        set: { 'db.pool.size': '20', debug: '' },
        remove: ['db.url'],
        comment: 'More connections',
      });
      expect(await text('/config/orders,prod/db/pool/size')).toBe('20');
      const paths = ['/config/orders,prod/db/pool/size', '/config/orders,prod/debug', '/quorate/revisions/orders,prod'];
      const zxids = await Promise.all(paths.map(async (path) => (await operator.exists(path))?.mzxid));
      expect(new Set(zxids).size).toBe(1);
      expect(ConfigValues.parse(await platform.get('/config/orders,prod'))).toMatchObject({
        app: 'orders',
        profile: 'prod',
        revision: 2,
        values: { 'db.pool.size': '20', debug: '' },
      });
      expect(AuditDetail.parse(await platform.get(`/audit/${second.id}`))).toMatchObject({
        actor: 'admin-token',
        clientAddress: '127.0.0.1',
        comment: 'More connections',
        summary: 'Changed db.pool.size; added debug; removed db.url',
        changes: [
          { key: 'db.pool.size', before: '10', after: '20' },
          { key: 'db.url', before: 'pg://a', after: null },
          { key: 'debug', before: null, after: '' },
        ],
      });
      expect(await platform.get('/config/orders,prod/releases/2')).toEqual(second);
    });

    it('lets one of many editors of a revision win, and tells the others the current one', async () => {
      await platform.publish('race', { baseRevision: 0, set: { winner: 'nobody' } });
      const editors = Array.from({ length: 12 }, (_, index) => String(index));
      const answers = await Promise.all(
        editors.map((winner) => platform.publish('race', { baseRevision: 1, set: { winner } })),
      );
      const won = answers.filter(({ status }) => status === 201);
      expect(won).toHaveLength(1);
      expect(answers.filter(({ status, body }) => status === 409 && body.currentRevision === 2)).toHaveLength(11);
      expect(await text('/config/race/winner')).toBe(won[0].body.changes[0].after);
      expect(await platform.get('/config/race/releases')).toHaveLength(2);
    });

    it('keeps any key and any value as it was typed', async () => {
      const set = {
        ...{ a: '', 'a.b': 'parent and child', 'a..b': '1', '.': '2', '..': '3', 'x/y': '4', 'x%2Fy': '5' },
        ...{
          '🔑': '🙂',
          'hosts[0]': ' padded ',
          constructor: '6',
          prototype: '7',
          'nul\0': 'a\0b',
          数据: '\uFEFF值\r\n',
        },
      };
      expect((await platform.publish('odd keys', { baseRevision: 0, set })).status).toBe(201);
      expect(Object.entries((await platform.get('/config/odd%20keys')).values).sort()).toEqual(
        Object.entries(set).sort(),
      );
      expect([...(await readContext(anonymous, 'odd keys')).values].sort()).toEqual(Object.entries(set).sort());

      await platform.publish('odd keys', { baseRevision: 1, remove: Object.keys(set) });
      expect(await anonymous.getChildren('/config/odd keys')).toEqual([]);
      expect(await platform.get('/config/odd%20keys')).toMatchObject({ revision: 2, keyCount: 0 });
    });

    it('may be as large as a multi, however large its audit record is', async () => {
      const keys = Array.from({ length: 3000 }, (_, index) => `group${index % 50}.setting${index}`);
      const fill = (letter: string, length: number) =>
        Object.fromEntries(keys.map((key) => [key, letter.repeat(length)]));
      expect((await platform.publish('large', { baseRevision: 0, set: fill('a', 100) })).status).toBe(201);
      const { status, body } = await platform.publish('large', { baseRevision: 1, set: fill('b', 280) });
      expect(status).toBe(201);
      expect((await platform.get(`/audit/${body.id}`)).changes).toEqual(body.changes);
      expect(await operator.getChildren('/quorate/staged')).toEqual([]);
    });

    it('is refused whole past that', async () => {
      const set = { a: 'x'.repeat(600_000), b: 'x'.repeat(600_000) };
      const { status, body } = await platform.publish('too-large', { baseRevision: 0, set });
      expect([status, body.detail]).toEqual([413, expect.stringContaining('1,048,575')]);
      expect(await anonymous.exists('/config/too-large')).toBeNull();
      expect(await operator.getChildren('/quorate/staged')).toEqual([]);
    });
  });

  describe('an edit made on the znodes', () => {
    it('becomes a revision without an author, so a draft that missed it gets 409', async () => {
      await platform.publish('edited', { baseRevision: 0, set: { kept: '1', changed: '2', removed: '3' } });
      await operator.multi([
        { type: 'setData', path: '/config/edited/changed', data: 'by hand' },
        { type: 'delete', path: '/config/edited/removed' },
        { type: 'create', path: '/config/edited/added', data: '4' },
      ]);
      const stale = await platform.publish('edited', { baseRevision: 1, set: { kept: 'draft' } });
      expect([stale.status, stale.body.currentRevision]).toEqual([409, 2]);
      expect(await platform.get('/config/edited/releases/2')).toMatchObject({
        author: null,
        changes: [
          { key: 'added', before: null, after: '4' },
          { key: 'changed', before: '2', after: 'by hand' },
          { key: 'removed', before: '3', after: null },
        ],
      });

      await platform.publish('edited', { baseRevision: 2, set: { kept: 'draft' } });
      await operator.setData('/config/edited/kept', 'again');
      const row = await waitUntil('the edit is recorded unasked', () => platform.get('/config/edited/releases/4'));
      expect(row.changes).toEqual([{ key: 'kept', before: 'draft', after: 'again' }]);
      expect((await readContext(anonymous, 'edited')).marker.revision).toBe(4);
    });

    it('is no revision if it leaves the values as they were', async () => {
      await platform.publish('touched', { baseRevision: 0, set: { a: '1' } });
      await operator.setData('/config/touched/a', '1');
      expect((await platform.publish('touched', { baseRevision: 1, set: { a: '2' } })).body.revision).toBe(2);
    });

    it('does not make revisions start over by deleting the context', async () => {
      await platform.publish('deleted', { baseRevision: 0, set: { a: '1' } });
      await deleteTree(operator, '/config/deleted');
      expect((await platform.request('/config/deleted')).status).toBe(404);
      expect((await platform.publish('deleted', { baseRevision: 0, set: { b: '2' } })).body.revision).toBe(3);
      const history = await platform.get('/config/deleted/releases');
      expect(history.map(({ summary }: Release) => summary)).toEqual(['Added b', 'Removed a', 'Added a']);
    });

    it("never costs a context's znode the data that another program keeps in it", async () => {
      await operator.create('/config/foreign', 'mode: fast');
      await operator.create('/config/foreign/a', '1');
      expect(await platform.get('/config/foreign')).toMatchObject({ revision: 1, values: { a: '1' } });
      const { status, body } = await platform.publish('foreign', { baseRevision: 1, set: { a: '2' } });
      expect([status, body.detail]).toEqual([403, expect.stringContaining('/config/foreign holds data')]);
      expect(await text('/config/foreign')).toBe('mode: fast');
    });

    it('that shuts the platform out is an error for that context alone', async () => {
      await platform.publish('locked', { baseRevision: 0, set: { a: '1' } });
      await operator.setAcl('/config/locked/a', [{ ...OPEN_ACL[0], perms: 1 }]);
      const refused = await platform.publish('locked', { baseRevision: 1, set: { a: '2' } });
      expect([refused.status, refused.body.detail]).toEqual([403, expect.stringContaining('/config/locked/a')]);
      expect(await platform.get('/config?q=LOCKED')).toMatchObject([{ context: 'locked', revision: 1 }]);
    });
  });
}
