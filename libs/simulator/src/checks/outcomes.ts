import { ERROR, type Request } from '../wire/messages';
import type { Replayed } from './replay';
import { Violation } from './violation';

/** What the production client told its application about a write. */
export type Verdict = 'done' | 'failed' | 'unknown';

/** The unique value that marks a write, if it carries one. */
export function markOf(request: Request): string | undefined {
  if (request.op === 'multi') return request.steps.map(markOf).find(Boolean);
  return 'data' in request ? request.data : undefined;
}

/** `verdicts` is by mark. No write may run twice, and one that is called done or failed must be just that. */
export function checkOutcomes(verdicts: ReadonlyMap<string, Verdict>, { outcomes }: Pick<Replayed, 'outcomes'>): void {
  const succeeded = new Map<string, boolean>();
  for (const [{ request }, result] of outcomes) {
    const mark = markOf(request);
    if (mark === undefined || !verdicts.has(mark)) continue;
    if (succeeded.has(mark)) throw new Violation('true outcomes', `the write of ${mark.slice(0, 20)} ran twice`);
    succeeded.set(
      mark,
      [result, ...(result.steps ?? [])].every(({ error }) => error === ERROR.ok),
    );
  }
  for (const [mark, verdict] of verdicts) {
    const truth = succeeded.get(mark) ? 'done' : 'failed';
    if (verdict === 'unknown' || verdict === truth) continue;
    throw new Violation('true outcomes', `the write of ${mark.slice(0, 20)} was called ${verdict}, but it is ${truth}`);
  }
}
