import { diffKeys } from '@quorate/config-text';
import type { AuditDetail, AuditRow, KeyChange } from '@quorate/contract';
import { randomUUID } from 'node:crypto';
import { shorten } from '../http/api-problem';

/** What the outbox holds of a change until its row is written. */
export interface AuditRecord extends Omit<AuditRow, 'summary' | 'changeCount' | 'token'> {
  token?: string | null;
  /** By default, it names the changed keys. */
  summary?: string;
  changes?: KeyChange[];
  /** The changes that `changes` masks, encrypted. */
  secrets?: string | null;
  /** For an outside edit, in place of `changes`: all that the context holds now, encrypted. Only history knows what it held. */
  snapshot?: string;
}

const NAMED_KEYS = 3;
const NAMED_KEY_LENGTH = 80;

/** PostgreSQL indexes the target, and cannot index more than 2,700 bytes. */
const MAX_TARGET_LENGTH = 600;

/** Who made a change, and from where. */
export type Origin = Pick<AuditRow, 'actor' | 'token' | 'clientAddress'>;

/** For what the platform does by itself, or on the command line's word. */
export const NOBODY: Origin = { actor: null, token: null, clientAddress: null };

export type Fields = Record<string, string | number | boolean | null>;

/** What the audit log is to say of a change. */
export interface AuditEntry {
  action: AuditRow['action'];
  summary: string;
  comment?: string;
  before?: Fields;
  after?: Fields;
}

export function recordOf(origin: Origin, target: string, entry: AuditEntry): AuditRecord {
  const textsOf = (fields: Fields = {}): Map<string, string> =>
    new Map(Object.entries(fields).flatMap(([key, value]) => (value === null ? [] : [[key, String(value)]])));
  return {
    id: randomUUID(),
    time: new Date().toISOString(),
    ...origin,
    action: entry.action,
    target: shorten(target, MAX_TARGET_LENGTH),
    revision: null,
    comment: entry.comment ?? null,
    summary: shorten(printable(entry.summary)),
    changes: diffKeys(textsOf(entry.before), textsOf(entry.after)),
  };
}

export function detailOf(record: AuditRecord, changes: KeyChange[]): AuditDetail {
  const { id, time, actor, clientAddress, action, target, revision, comment } = record;
  const summary = record.summary ?? summarize(changes);
  const changeCount = changes.length;
  const token = record.token ?? null;
  return { id, time, actor, token, clientAddress, action, target, revision, comment, summary, changeCount, changes };
}

/** Such as "Changed db.pool.size, added 12 keys". */
export function summarize(changes: KeyChange[]): string {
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
