// Runs one parser's seeds, and reports after each. It is a thread of its own, so that a hang can be ended.
import { inspect } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { Dice } from './mutate';
import { PARSERS } from './parsers';
import { Round } from './round';

/** Many times the largest input. */
const MAX_BUFFER_BYTES = 32 << 20;

const { parser, from, seeds } = workerData;
let oversized: Error | undefined;
for (const name of ['alloc', 'allocUnsafe', 'allocUnsafeSlow']) {
  const allocate = Buffer[name];
  Buffer[name] = (size: number, fill?: string, encoding?: string) => {
    // It is kept, because the parser may take it for a refusal.
    if (size > MAX_BUFFER_BYTES) throw (oversized = new Error(`It asked for a buffer of ${size} bytes`));
    return allocate(size, fill, encoding);
  };
}
// Most inputs are refused, and a stack costs more than parsing one.
Error.stackTraceLimit = seeds === 1 ? 20 : 0;

for (let seed = from; seed < from + seeds; seed++) {
  const round = new Round();
  const error = await PARSERS[parser](new Dice(seed), round).then(
    () => oversized,
    (thrown) => thrown,
  );
  const failure =
    error && `${inspect(error)}\nIts last input, number ${round.inputs}: ${round.last.toString('hex', 0, 2000)}`;
  parentPort!.postMessage({ inputs: round.inputs, accepted: round.accepted, stops: round.stops, failure });
  if (failure) break;
}
