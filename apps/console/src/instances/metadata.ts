export interface Pair {
  key: string;
  value: string;
}

/** Spring Cloud's mark repeats the status, and a drain or a failed check rewrites it. */
export const STATUS_KEY = 'instance_status';

/** What the instance says about itself. */
export function pairsOf(metadata: Record<string, string>): Pair[] {
  return Object.entries(metadata)
    .filter(([key]) => key !== STATUS_KEY)
    .map(([key, value]) => ({ key, value }));
}

/** Why a typed pair would be lost, if it would. */
export function faultOf(pairs: Pair[], index: number): string | undefined {
  const key = pairs[index].key.trim();
  if (key === '') return pairs[index].value === '' ? undefined : 'This value needs a key.';
  if (key === STATUS_KEY) return 'Quorate sets this key. To stop calls, drain the instance.';
  return pairs.slice(0, index).some((other) => other.key.trim() === key) ? 'This key is given twice.' : undefined;
}

/** Blank rows and the white space around a key are dropped. A value stays as typed. */
export function metadataOf(pairs: Pair[]): Record<string, string> {
  return Object.fromEntries(pairs.filter(({ key }) => key.trim() !== '').map(({ key, value }) => [key.trim(), value]));
}
