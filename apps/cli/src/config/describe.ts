// Config as lines for a terminal. Every name and value in them is other people's text.
import type { CanarySelector, ContextDiff, KeyChange, SchemaProblem } from '@quorate/contract';
import { diffLines } from 'diff';
import { safeLine } from '../terminal';

/** Beyond this many changed lines, a document is shown as replaced. */
const MAX_EDITED_LINES = 2000;

/** In quotes wherever the bare text would hide something, such as a space at its end. */
export function shown(value: string): string {
  return safeLine(/^$|^[\s"]|\s$|\p{Cc}/u.test(value) ? JSON.stringify(value) : value);
}

export function changeLines(changes: readonly KeyChange[]): string[] {
  return changes.flatMap(({ key, before, after, wasSecret = false, isSecret = false }) => {
    const sign = before === null ? '+' : after === null ? '-' : '~';
    const turns = sign === '~' && wasSecret !== isSecret ? ` (now ${isSecret ? 'secret' : 'plain'})` : '';
    const head = `  ${sign} ${shown(key)}${turns}:`;
    if ([before, after].some((value) => value?.trimEnd().includes('\n'))) {
      return [head, ...documentLines(before ?? '', after ?? '')];
    }
    return `${head} ${[before, after].flatMap((value) => (value === null ? [] : shown(value))).join(' -> ')}`;
  });
}

function documentLines(before: string, after: string): string[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_EDITED_LINES }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return parts.flatMap(({ value, added, removed }) => {
    const lines = value.replace(/\n$/, '').split('\n');
    return lines.map((line) => `    ${added ? '+' : removed ? '-' : ' '} ${safeLine(line)}`);
  });
}

export function diffsLines(diffs: readonly ContextDiff[]): string[] {
  return diffs.flatMap(({ context, baseRevision, changes, deletes, protects }) => {
    const facts = [
      baseRevision === 0 ? 'new' : `from revision ${baseRevision}`,
      ...(deletes ? ['deleted'] : []),
      ...(protects === null ? [] : [protects ? 'protected from now on' : 'no longer protected']),
    ];
    return [`${safeLine(context)} (${facts.join(', ')})`, ...changeLines(changes)];
  });
}

export function problemLine({ context, key, message }: SchemaProblem): string {
  return safeLine([context, key, message].filter(Boolean).join(': '));
}

export function describeSelector({ percent, ids = [], metadata = {} }: CanarySelector): string {
  const pairs = Object.entries(metadata).map(([key, value]) => `${key}=${value}`);
  const parts = [
    ...(percent ? [`about ${percent}% of the instances`] : []),
    ...(ids.length > 0 ? [ids.join(', ')] : []),
    ...(pairs.length > 0 ? [`those with ${pairs.join(' and ')}`] : []),
  ];
  return safeLine(parts.join('; '));
}
