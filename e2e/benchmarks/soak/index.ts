// The platform on three members and PostgreSQL, under churn and kills: do memory, handles and disk level off?
// A restart would hide a leak, so one member and one service are never killed, and those are measured.
import { setTimeout as pause } from 'node:timers/promises';
import { fourLetterWord } from '@quorate/client';
import { Quorate } from '@quorate/sdk';
import { startPostgres } from '../../interop/api/postgres';
import { type Member, prepareTrio } from '../../interop/production/trio';
import { startExample } from '../../support/example';
import { waitUntil } from '../../support/wait';
import type { Bench } from '../harness/bench';
import { counted, repeat } from '../harness/timing';
import { diskGauge, type Gauge, processGauges, reportGrowth } from './gauges';
import { APP, Load } from './load';

type Postgres = Awaited<ReturnType<typeof startPostgres>>;

const OUTAGE_MS = 3000;

/** As the first member of the connect string counts them. */
async function countZnodes({ connectString }: Member): Promise<number> {
  const [host, port] = connectString.split(/[:,]/);
  const answer = () => fourLetterWord({ host, port: Number(port) }, 'srvr');
  return Number((await waitUntil('the member serves', async () => /Node count: (\d+)/.exec(await answer())))[1]);
}

/** The survivor is frozen instead of killed. That deposes it if it leads, so that kills also hit leaders. */
async function disturb(member: Member, isSurvivor: boolean): Promise<void> {
  if (isSurvivor) member.process.signal('SIGSTOP');
  else await member.kill();
  await pause(OUTAGE_MS);
  if (isSurvivor) member.process.signal('SIGCONT');
  else await member.start();
}

function platformGauges(members: Member[], postgres: Postgres): Gauge[] {
  return [
    ...processGauges('The member that is never killed', members[0].process),
    ...members.map(({ dataDir }, at) => diskGauge(`Data directory of member ${at + 1}, at its peak`, dataDir)),
    { name: 'The tree', unit: 'znodes', read: () => countZnodes(members[0]) },
    {
      name: 'The database',
      unit: 'MB',
      read: () => Number(postgres.query('SELECT pg_database_size(current_database())')) / 2 ** 20,
      growsBecause: 'The database keeps every release, and the timeline for 30 days.',
    },
  ];
}

async function soak(bench: Bench, members: Member[], postgres: Postgres): Promise<void> {
  const rounds = bench.size(3 * Math.ceil(bench.options.minutes / 3), 3);
  const [samplesPerRound, roundMs] = bench.size([6, (bench.options.minutes * 60_000) / rounds], [1, 2000]);
  const { connectString } = members[0];
  const steady = await Quorate.connect({ connect: connectString, cacheDir: false });
  const load = new Load(members[0], steady, connectString);
  const example = await startExample({ connectString, service: APP });
  try {
    const gauges = [...platformGauges(members, postgres), ...processGauges('The example service', example.process)];
    const samples = gauges.map((): number[] => []);
    const sample = async (): Promise<void> => {
      await pause(roundMs / samplesPerRound);
      for (const [at, gauge] of gauges.entries()) samples[at].push(await gauge.read());
    };
    await load.start();
    await repeat(rounds, async (round) => {
      const victim = (round + 1) % members.length;
      await Promise.all([disturb(members[victim], victim === 0), repeat(samplesPerRound, sample)]);
      const latest = gauges.map(({ unit }, at) => `${Math.round(samples[at].at(-1)!)} ${unit}`);
      bench.progress(`round ${round + 1} of ${rounds}: ${latest.join(', ')}`);
      bench.save('soak-samples', Object.fromEntries(gauges.map(({ name }, at) => [name, samples[at]])));
    });
    await load.stop();
    gauges.forEach((gauge, at) => reportGrowth(bench, gauge, samples[at]));

    await waitUntil('a last release is published', () => load.publish('last').then(() => true));
    await waitUntil('the service has the last release', async () => (await example.greeting()) === 'last');
    await waitUntil('the service lists itself alone', async () => (await example.instances()).length === 1);
    const work = [...load.tallies].map(([name, { done, failed }]) => `${counted(done)} ${name} (${failed} failed)`);
    bench.note(`${(rounds * 2) / 3} kills, ${rounds / 3} freezes, ${work.join(', ')}.`);
  } finally {
    await example.kill();
  }
}

export async function run(bench: Bench): Promise<void> {
  const postgres = await startPostgres();
  try {
    const trio = await prepareTrio(postgres.url);
    await Promise.all(trio.members.map((member) => member.start()))
      .then(() => soak(bench, trio.members, postgres))
      .finally(() => trio.stop());
  } finally {
    postgres.stop();
  }
}
