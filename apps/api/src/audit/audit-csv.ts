import type { AuditDetail, KeyChange } from '@quorate/contract';
import { stringify } from 'csv-stringify/sync';

const ROW_COLUMNS = ['time', 'actor', 'token', 'clientAddress', 'action', 'target', 'revision', 'summary', 'comment'];
const COLUMNS = [...ROW_COLUMNS, 'change', 'key', 'before', 'after', 'id'];

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe. */
const FORMAT = { columns: COLUMNS, quoted_string: true, escape_formulas: true, record_delimiter: 'windows' } as const;

/** The BOM tells Excel that it is UTF-8. */
export const CSV_HEAD = `\uFEFF${COLUMNS.join()}\r\n`;

/** A line for each changed key, and one for a row that has none. */
export function csvOf(rows: readonly AuditDetail[]): string {
  const lines = rows.flatMap((row) =>
    row.changes.length === 0 ? [row] : row.changes.map((change) => ({ ...row, ...change, change: kindOf(change) })),
  );
  return stringify(lines, FORMAT);
}

/** An empty cell does not tell a missing value from an empty one. */
function kindOf({ before, after }: KeyChange): string {
  return before === null ? 'added' : after === null ? 'removed' : 'changed';
}
