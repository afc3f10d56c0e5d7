import { type AuditRow, TOTAL_COUNT_HEADER, TOTAL_IS_PARTIAL_HEADER } from '@quorate/contract';
import { Database } from '../../apps/api/src/database/database';
import type { Platform } from '../support/platform';
import { run } from '../support/processes';

const FILLED_ROWS = 12_000;
/** Another implementation than the one that writes the file. */
const READ_CSV = `
import csv, io, json, sys
print(json.dumps(list(csv.DictReader(io.TextIOWrapper(sys.stdin.buffer, encoding='utf-8-sig', newline='')))))`;

/** Filters, the search and the export, in a log that is long enough for its indexes to be used. */
export function describeAudit(stage: { platform: Platform }): void {
  const queryOf = (query: Record<string, string>) => new URLSearchParams(query).toString();
  const exported = async (query: Record<string, string>, token = stage.platform.token) => {
    const url = `${stage.platform.url}/api/v1/audit/export?${queryOf(query)}`;
    const response = await fetch(url, { headers: { authorization: `Bearer ${token}` } });
    const input = Buffer.from(await response.arrayBuffer()).toString();
    expect([response.headers.get('content-type'), input[0]]).toEqual(['text/csv; charset=utf-8', '\uFEFF']);
    return JSON.parse((await run('python3', ['-c', READ_CSV], { input })).stdout);
  };

  beforeAll(async () => {
    const database = await Database.open(stage.platform);
    await database.source.query(`
      INSERT INTO audit (id, tree_id, time, actor, action, target, summary, change_count, search)
      WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${FILLED_ROWS})
      SELECT 'row-' || n, 'old', '2020-01-01T00:00:00.000Z', 'filler-' || (n % 20), 'auth.login', 'filler', '', 0,
             'filler ' || n || ';' FROM numbers`);
    await database.close();
  });

  it('searches for text as it is typed, in any case, and filters by time', async () => {
    const { platform } = stage;
    const comment = `100% of Émile's_keys "OR" 数据库*`;
    const { body: first } = await platform.publish('search', { baseRevision: 0, comment });
    await platform.publish('search', { baseRevision: 1, set: { 'deep.key': '1' }, comment: '100 of them' });
    const found = async (query: Record<string, string>) =>
      (await platform.get(`/audit?${queryOf(query)}`)).map(({ revision }: AuditRow) => revision);
    const target = 'search';
    expect(await found({ target })).toEqual([2, 1]);
    for (const q of ['100%', "éMILE's_", '"or" 数', '数据', '库*']) {
      expect([q, await found({ q }), await found({ q, target })]).toEqual([q, [1], [1]]);
    }
    expect(await found({ q: 'deep.key', sort: 'actor' })).toEqual([2]);
    expect(await found({ q: 'deep_key' })).toEqual([]);
    expect(await found({ target, since: first.time, order: 'asc', perPage: '1' })).toEqual([1]);
    expect(await found({ target, until: first.time })).toEqual([]);
  });

  it('says where it has stopped counting, and pages on past that', async () => {
    const pageOf = async (query: Record<string, string>) => {
      const { headers, body } = await stage.platform.request(`/audit?${queryOf(query)}`);
      return [body[0].id, headers.get(TOTAL_COUNT_HEADER), headers.get(TOTAL_IS_PARTIAL_HEADER)];
    };
    for (const filter of [{ target: 'filler' }, { q: 'filler ' }] as Record<string, string>[]) {
      expect(await pageOf(filter)).toEqual(['row-12000', '10100', 'true']);
      expect(await pageOf({ ...filter, page: '111' })).toEqual(['row-1000', '12000', null]);
    }
  });

  it('exports every row that a filter keeps, once', async () => {
    const ids = (await exported({ actor: 'filler-0' })).map(({ id }: AuditRow) => id);
    expect(ids).toEqual(Array.from({ length: 600 }, (_, index) => `row-${FILLED_ROWS - index * 20}`));
  });

  it('exports text as text, with before and after, without secrets, and within the scope', async () => {
    const { platform } = stage;
    const set = { '=key': '+1', empty: '', lines: 'a,"b"\r\n名 🙂', password: 'hunter2', tab: '\t@x' };
    await platform.publish('sheet', { baseRevision: 0, set, secret: { password: true }, comment: '=SUM(A1)' });
    await platform.publish('sheet', { baseRevision: 1, set: { '=key': '-2' }, remove: ['empty'] });
    const { token } = await platform.addCaller('viewer-9', [{ role: 'viewer', app: 'sheet' }]);
    expect(await exported({}, token)).toMatchObject([
      { revision: '2', change: 'changed', key: "'=key", before: "'+1", after: "'-2" },
      { change: 'removed', key: 'empty' },
      { revision: '1', actor: 'admin-token', change: 'added', comment: "'=SUM(A1)" },
      { change: 'added', key: 'empty', after: '' },
      { after: set.lines },
      { key: 'password', after: expect.not.stringContaining('hunter2') },
      { after: "'\t@x" },
    ]);
  });
}
