import { fork } from 'node:child_process';
import { type Outcome, simulate } from '../simulation';

export const WORKER_FLAG = '--as-worker';
/** A seed takes well under a second, so one that takes this long is in an endless loop. */
const HANG_MS = 60_000;

/** The body of a worker process. */
export function serveSeeds(): void {
  process.on('message', (seed: number) => void simulate(seed).then((outcome) => process.send!(outcome)));
}

/** Gives seeds to one worker process until `take` has no more. A worker that dies or hangs fails its seed. */
export function runWorker(take: () => number | undefined, onOutcome: (outcome: Outcome) => void): Promise<void> {
  let seed = take();
  if (seed === undefined) return Promise.resolve();
  const worker = fork(process.argv[1], [WORKER_FLAG]);
  const watchdog = setTimeout(() => worker.kill('SIGKILL'), HANG_MS);
  worker.send(seed);
  worker.on('message', (outcome: Outcome) => {
    onOutcome(outcome);
    watchdog.refresh();
    seed = take();
    if (seed === undefined) worker.disconnect();
    else worker.send(seed);
  });
  return new Promise((resolve) =>
    worker.on('exit', () => {
      clearTimeout(watchdog);
      if (seed === undefined) return resolve();
      const failure = worker.killed ? 'It never ended.' : 'It crashed its process.';
      onOutcome({ seed, failure, simulatedMs: 0, fingerprint: 0, faults: {}, reached: {} });
      resolve(runWorker(take, onOutcome));
    }),
  );
}
