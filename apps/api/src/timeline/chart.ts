import type { ChartBucket, InstanceCounts } from '@quorate/contract';
import type { Tally } from './timeline.repository';

/** Counts are found by undoing events from the present backwards, so they hold however much history has been pruned. */
export function bucketsOf(
  present: InstanceCounts,
  tallies: Tally[],
  start: number,
  bucketMs: number,
  length: number,
): ChartBucket[] {
  const byBucket = Array.from({ length }, (): Tally[] => []);
  // Another copy's clock may be ahead.
  for (const tally of tallies) byBucket[Math.min(tally.bucket, length - 1)].push(tally);

  const counts = { ...present };
  const buckets: ChartBucket[] = [];
  for (let index = length - 1; index >= 0; index--) {
    // On a copy that does not lead, the events may be a moment behind the counts.
    const [up, suspect, unhealthy, draining] = [counts.up, counts.suspect, counts.unhealthy, counts.draining].map(
      (count) => Math.max(0, count),
    );
    const instances = { total: up + suspect + unhealthy + draining, up, suspect, unhealthy, draining };
    const bucket = {
      start: new Date(start + index * bucketMs).toISOString(),
      instances,
      joined: 0,
      left: 0,
      changed: 0,
      failures: 0,
    };
    for (const { from, to, cause, count } of byBucket[index]) {
      bucket[from === null ? 'joined' : to === null ? 'left' : 'changed'] += count;
      const isFailure = to === 'suspect' || to === 'unhealthy' || cause === 'session-expired';
      if (isFailure && from !== null) bucket.failures += count;
      if (to !== null) counts[to] -= count;
      if (from !== null) counts[from] += count;
    }
    buckets.unshift(bucket);
  }
  return buckets;
}
