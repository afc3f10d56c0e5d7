import { Worker } from 'node:worker_threads';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { PARSERS } from './parsers';
import { ROUND_INPUTS } from './round';

/** A seed takes a twentieth of a second. */
const HANG_MS = 20_000;
const HEAP_MB = 128;

function positive(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 999999999.');
}

async function fuzz(parser: string, from: number, seeds: number): Promise<boolean> {
  const before = process.cpuUsage();
  const total = { inputs: 0, accepted: 0, stops: 0 };
  const worker = new Worker(new URL('worker.js', import.meta.url), {
    workerData: { parser, from, seeds },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  let seed = from;
  let watchdog: NodeJS.Timeout | undefined;
  const failure = await new Promise<string | null>((resolve) => {
    watchdog = setTimeout(() => resolve(`It hung for ${HANG_MS / 1000} s.`), HANG_MS);
    worker.on('error', (error) => resolve(error.stack ?? `${error}`));
    worker.on('message', (report) => {
      watchdog!.refresh();
      for (const name of Object.keys(total)) total[name] += report[name];
      if (report.failure) resolve(report.failure);
      else if (++seed === from + seeds) resolve(null);
    });
  });
  clearTimeout(watchdog);
  await worker.terminate();
  const { user, system } = process.cpuUsage(before);
  const [inputs, accepted, stops] = Object.values(total).map((count) => count.toLocaleString('en-US'));
  const counts = `${inputs} inputs, ${accepted} not refused${total.stops > 0 ? `, ${stops} stops on purpose` : ''}`;
  console.log(`${parser}: ${counts}, ${((user + system) / 1e6).toFixed(1)} s of processor time`);
  if (failure !== null) console.log(`${failure}\nReplay it with: npm run fuzz -- ${parser} --seed ${seed}\n`);
  return failure === null;
}

await new Command('npm run fuzz --')
  .description(`Gives each parser changed copies of valid inputs, ${ROUND_INPUTS} for each seed.`)
  .addArgument(new Argument('[parsers...]', 'all by default').choices(Object.keys(PARSERS)))
  .option('--inputs <count>', 'for each parser', positive, 1_000_000)
  .option('--from <seed>', 'the first seed', positive, 1)
  .option('--seed <seed>', 'run just this seed, with stack traces', positive)
  .action(async (named: string[], { inputs, from, seed }) => {
    for (const parser of named.length > 0 ? named : Object.keys(PARSERS)) {
      if (!(await fuzz(parser, seed ?? from, seed ? 1 : Math.ceil(inputs / ROUND_INPUTS)))) process.exitCode = 1;
    }
  })
  .parseAsync();
