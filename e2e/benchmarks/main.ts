import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { tempDir } from '../support/files';
import { Bench, type BenchOptions } from './harness/bench';

const PARTS: Record<string, () => Promise<{ run(bench: Bench): Promise<void> }>> = {
  server: () => import('./server'),
  client: () => import('./client'),
  sdk: () => import('./sdk'),
  registry: () => import('./registry'),
  api: () => import('./api'),
  'api-audit': () => import('./api-audit'),
  'api-registry': () => import('./api-registry'),
  config: () => import('./config'),
  console: () => import('./console'),
  cli: () => import('./cli'),
  limits: () => import('./limits'),
  sessions: () => import('./sessions'),
  scale: () => import('./scale'),
  churn: () => import('./churn'),
  soak: () => import('./soak'),
};
const ONLY_WHEN_NAMED = ['scale', 'churn', 'soak'];

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

function partNames(name: string, earlier: string[] = []): string[] {
  if (Object.hasOwn(PARTS, name)) return [...earlier, name];
  throw new InvalidArgumentError(`The parts are ${Object.keys(PARTS).join(', ')}.`);
}

/** Each part gets a process of its own, so that none inherits another's heap or compiled code. */
async function runParts(named: string[] | undefined, options: BenchOptions): Promise<void> {
  const parts = named?.length ? named : Object.keys(PARTS).filter((name) => !ONLY_WHEN_NAMED.includes(name));
  const scratch = tempDir('bench');
  // PostgreSQL runs as another user, who must reach its folder in here.
  chmodSync(scratch.path, 0o711);
  // An interrupt reaches the part and its servers too. This process stays, to remove their data.
  let interrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (interrupted = true));
  const failed: string[] = [];
  for (const [index, part] of parts.entries()) {
    if (interrupted) break;
    console.log(`\n== ${part} (${index + 1} of ${parts.length}, ${Math.round(process.uptime())} s so far)`);
    const env = { ...process.env, TMPDIR: scratch.path, QUORATE_CACHE_DIR: `${scratch.path}/cache` };
    const [code] = await once(fork(process.argv[1], ['part', part, JSON.stringify(options)], { env }), 'exit');
    if (code !== 0) failed.push(part);
  }
  scratch.remove();
  console.log(`\nTook ${Math.round(process.uptime())} s.`);
  if (failed.length > 0) program.error(`These parts did not finish: ${failed.join(', ')}`);
}

const program = new Command('npm run bench --')
  .description(`Runs the named parts, or all but ${ONLY_WHEN_NAMED.join(', ')}.`)
  .argument('[parts...]', Object.keys(PARTS).join(', '), partNames)
  .option('--quick', 'small sizes and few rounds: shows that a part runs, not how fast')
  .option('--out <folder>', 'where each part saves its results as JSON', 'tmp/bench')
  .option('--seconds <seconds>', 'server: the length of one round of one load', positive, 0.3)
  .option('--minutes <minutes>', 'churn and soak: how long they last', positive, 10)
  .option('--native-client <folder>', 'client: a folder in which the npm package zookeeper is installed', '.')
  .action(runParts);

program
  .command('chart')
  .description('draws the ratios to ZooKeeper')
  .argument('[ratios]', 'a JSON list of {load, members, ratio}', 'tmp/bench/ratios.json')
  .argument('[image]', 'the SVG file to write', 'docs/images/speed.svg')
  .action(async (ratios, image) => (await import('./chart')).drawChart(ratios, image));

program.command('part <name> <options>', { hidden: true }).action(async (name, options) => {
  const bench = new Bench(name, JSON.parse(options));
  await (await PARTS[name]()).run?.(bench);
  bench.finish();
  process.exit();
});

await program.parseAsync();
