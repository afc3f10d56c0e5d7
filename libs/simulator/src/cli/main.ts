import { Command, InvalidArgumentError, Option } from 'commander';
import { availableParallelism } from 'node:os';
import { simulate } from '../simulation';
import { runWorker, serveSeeds, WORKER_FLAG } from './pool';
import { describeFailure, Report } from './report';

const MAX_SEED = 2 ** 31 - 1;
const MAX_WORKERS = 256;

interface Options {
  seeds: number;
  from: number;
  seed?: number;
  trace?: boolean;
  workers: number;
  maxFailures: number;
}

function upTo(max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${max}.`);
  };
}

async function runOne(seed: number, trace: boolean): Promise<boolean> {
  const { failure, simulatedMs, fingerprint } = await simulate(seed, trace ? console.log : undefined);
  console.log(failure === null ? `Seed ${seed} passed.` : describeFailure(seed, failure));
  console.log(`${Math.round(simulatedMs)} simulated ms, fingerprint ${(fingerprint >>> 0).toString(16)}`);
  return failure === null;
}

async function runMany({ seeds, from, workers, maxFailures }: Options): Promise<boolean> {
  const report = new Report();
  const { isTTY } = process.stderr;
  const clearLine = isTTY ? '\r\x1b[K' : '';
  const progress = (): string => report.progress(seeds, performance.now());
  const ticker = setInterval(
    () => process.stderr.write(clearLine + progress() + (isTTY ? '' : '\n')),
    isTTY ? 250 : 15_000,
  );
  let next = from;
  const take = (): number | undefined => (next < from + seeds && report.failures < maxFailures ? next++ : undefined);
  const work = (): Promise<void> =>
    runWorker(take, (outcome) => {
      report.add(outcome);
      if (outcome.failure === null) return;
      process.stderr.write(clearLine);
      console.log(describeFailure(outcome.seed, outcome.failure));
    });
  await Promise.all(Array.from({ length: workers }, work));
  clearInterval(ticker);
  process.stderr.write(clearLine);
  if (report.failures === 0) console.log(report.tables());
  console.log(progress());
  return report.failures === 0;
}

const command = new Command('npm run simulate --')
  .description('Runs the server and the client on a fake host under faults, and checks what the clients saw.')
  .option('--seeds <count>', 'how many seeds to run', upTo(MAX_SEED), 1000)
  .option('--from <seed>', 'the first of them', upTo(MAX_SEED), 1)
  .option('--workers <count>', 'how many processes to use', upTo(MAX_WORKERS), availableParallelism())
  .option('--max-failures <count>', 'stop once this many have failed', upTo(MAX_SEED), 10)
  .addOption(new Option('--seed <seed>', 'run just this seed').argParser(upTo(MAX_SEED)).conflicts(['seeds', 'from']))
  .option('--trace', 'with --seed, print all that happens')
  .action(async (options: Options) => {
    if (options.trace && options.seed === undefined) command.error('error: --trace needs --seed');
    const passed = await (options.seed === undefined ? runMany(options) : runOne(options.seed, options.trace ?? false));
    process.exitCode = passed ? 0 : 1;
  });

// A trace is often piped into a pager, which may quit before its end.
process.stdout.on('error', () => process.exit(1));

if (process.argv.includes(WORKER_FLAG)) serveSeeds();
else void command.parseAsync();
