import type { AuditDetail, AuditRow, KeyChange } from '@quorate/contract';
import { randomUUID } from 'node:crypto';
import { shorten } from '../http/api-problem';

/** What the outbox holds of a change until its row is written. */
export interface AuditRecord extends Omit<AuditRow, 'summary' | 'changeCount'> {
  /** By default, it names the changed keys. */
  summary?: string;
  changes?: KeyChange[];
  /** For an outside edit, in place of `changes`: all that the context holds now. Only history knows what it held. */
  entries?: [key: string, value: string][];
}

const NAMED_KEYS = 3;
const NAMED_KEY_LENGTH = 80;

const FIXED_SUMMARIES: Partial<Record<AuditRow['action'], string>> = {
  'auth.login': 'Logged in',
  'auth.logout': 'Logged out',
  'auth.password-reset': 'Reset the password from the command line',
};

export function detailOf(record: AuditRecord, changes: KeyChange[]): AuditDetail {
  const { id, time, actor, clientAddress, action, target, revision, comment } = record;
  const summary = record.summary ?? FIXED_SUMMARIES[action] ?? summarize(changes);
  const changeCount = changes.length;
  return { id, time, actor, clientAddress, action, target, revision, comment, summary, changeCount, changes };
}

/** Such as "Changed db.pool.size, added 12 keys". */
function summarize(changes: KeyChange[]): string {
  const groups = {
    changed: changes.filter(({ before, after }) => before !== null && after !== null),
    added: changes.filter(({ before }) => before === null),
    removed: changes.filter(({ after }) => after === null),
  };
  const text = Object.entries(groups)
    .filter(([, group]) => group.length > 0)
    .map(([verb, group]) => {
      if (group.length > NAMED_KEYS) return `${verb} ${group.length} keys`;
      return `${verb} ${group.map(({ key }) => shorten(printable(key), NAMED_KEY_LENGTH)).join(', ')}`;
    })
    .join('; ');
  return text ? text[0].toUpperCase() + text.slice(1) : 'Changed no key';
}

/** A key may hold any character, but a summary is one line, and PostgreSQL cannot store U+0000. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** The changes that turn `before` into `after`, by key. */
export function changesBetween(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): KeyChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => before.get(key) !== after.get(key))
    .sort()
    .map((key) => ({ key, before: before.get(key) ?? null, after: after.get(key) ?? null }));
}

export function applyChanges(values: Map<string, string>, changes: KeyChange[]): Map<string, string> {
  for (const { key, after } of changes) {
    if (after === null) values.delete(key);
    else values.set(key, after);
  }
  return values;
}

/** Something that happened to a user's account, by that user's hand from `clientAddress`, or else by the operator's. */
export function userRecord(action: AuditRow['action'], username: string, clientAddress: string | null): AuditRecord {
  const actor = clientAddress === null ? null : username;
  const time = new Date().toISOString();
  return { id: randomUUID(), time, actor, clientAddress, action, target: username, revision: null, comment: null };
}
