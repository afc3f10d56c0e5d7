import { diffArrays } from 'diff';

export type DiffLine =
  | { kind: 'same' | 'removed' | 'added'; text: string }
  /** Stands for a run of unchanged lines. */
  | { kind: 'gap'; count: number };

const CONTEXT_LINES = 3;

/** The search is quadratic in the number of differing lines. Past this many, the value is shown as replaced whole. */
const MAX_DIFFERING_LINES = 1000;

export function diffLines(before: string | null, after: string | null): DiffLine[] {
  const [oldLines, newLines] = [before?.split('\n') ?? [], after?.split('\n') ?? []];
  const parts = diffArrays(oldLines, newLines, { maxEditLength: MAX_DIFFERING_LINES }) ?? [
    { value: oldLines, removed: true, added: false },
    { value: newLines, removed: false, added: true },
  ];
  return parts.flatMap(({ value, added, removed }, index): DiffLine[] => {
    if (added || removed) return value.map((text) => ({ kind: added ? 'added' : 'removed', text }));
    const lines = value.map((text): DiffLine => ({ kind: 'same', text }));
    const head = index === 0 ? 0 : CONTEXT_LINES;
    const tail = index === parts.length - 1 ? 0 : CONTEXT_LINES;
    const hidden = lines.length - head - tail;
    if (hidden > 1) lines.splice(head, hidden, { kind: 'gap', count: hidden });
    return lines;
  });
}
