import { diff3Merge } from 'node-diff3';

const MARKS = { mine: '<<<<<<< yours', between: '=======', theirs: '>>>>>>> theirs' };

/** Takes both sides' changes to a document. Where they touch the same lines, both stand between marks. */
export function mergeLines(base: string, mine: string, theirs: string): string {
  const [a, o, b] = [mine, base, theirs].map((text) => text.split(/\r?\n/));
  return diff3Merge(a, o, b, { excludeFalseConflicts: true })
    .flatMap(({ ok = [], conflict }) =>
      conflict ? [MARKS.mine, ...conflict.a, MARKS.between, ...conflict.b, MARKS.theirs] : ok,
    )
    .join('\n');
}

export const hasMarks = (text: string): boolean => text.includes(MARKS.mine) || text.includes(MARKS.theirs);
