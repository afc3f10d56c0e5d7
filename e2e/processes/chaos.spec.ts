import { connect } from '@quorate/client';
import { type Ensemble, type EnsembleMember, startEnsemble } from '../support/ensemble';
import { waitUntil } from '../support/wait';
import { startWriteLoad, type WriteLoad } from '../support/write-load';

const ROUNDS = Number(process.env.CHAOS_ROUNDS ?? 12);
const FAULTS = ['kill -9', 'SIGSTOP'].flatMap((how) =>
  ['the leader', 'a follower', 'all'].map((whom) => ({ how, whom })),
);

let ensemble: Ensemble;
let load: WriteLoad;

beforeEach(async () => {
  ensemble = await startEnsemble();
  load = await startWriteLoad(ensemble, 6);
});

afterEach(async () => {
  await load.close();
  await ensemble.stop();
});

async function progress(writes: number) {
  const target = load.acknowledged + writes;
  await waitUntil('writes are acknowledged', () => load.acknowledged >= target || load.problems.length > 0);
  expect(load.problems).toEqual([]);
}

async function writeThrough(members: EnsembleMember[]) {
  await waitUntil('the others take a write', async () => {
    const client = await connect(members.map(({ address }) => address).join(), { connectTimeoutMs: 2000 });
    return client.setData('/', 'probe').finally(() => client.close());
  });
}

async function allServe() {
  await waitUntil(
    'all members serve',
    async () => !(await Promise.all(ensemble.members.map((m) => m.mode()))).includes(null),
  );
}

test(
  `${ROUNDS} rounds of kill -9 and SIGSTOP under load lose no acknowledged write and no session, and leave equal trees`,
  async () => {
    for (let round = 0; round < ROUNDS; round++) {
      const { how, whom } = FAULTS[round % FAULTS.length];
      // A different amount each time, so that faults meet snapshots and catching up at different points.
      await progress(500 + Math.random() * 10_000);
      const leader = await ensemble.leader();
      const followers = ensemble.members.filter((member) => member !== leader);
      const victims =
        whom === 'all' ? ensemble.members : whom === 'the leader' ? [leader] : [followers[(round % 4) >> 1]];
      const others = ensemble.members.filter((member) => !victims.includes(member));

      await Promise.all(victims.map((victim) => (how === 'SIGSTOP' ? victim.freeze() : victim.kill())));
      if (others.length > 0) await writeThrough(others);
      // Asking a frozen member takes until the question times out, so three in turn outlast a lease.
      for (const member of how === 'SIGSTOP' ? [...victims, ...victims, ...victims].slice(0, 1 + (round % 5)) : []) {
        expect(await member.mode()).toBeNull();
      }
      await Promise.all(victims.map((victim) => (how === 'SIGSTOP' ? victim.thaw() : victim.start())));
      await allServe();
    }
    await progress(500);
    await load.verify();
    expect(ensemble.members.filter(({ process }) => !process.running)).toEqual([]);
    if (process.env.CHAOS_ROUNDS) process.stderr.write(`${load.acknowledged} writes were acknowledged.\n`);
  },
  60_000 + ROUNDS * 15_000,
);

test('a rolling restart by SIGTERM, the leader first, loses nothing', async () => {
  const leader = await ensemble.leader();
  for (const member of [leader, ...ensemble.members.filter((other) => other !== leader)]) {
    await progress(500);
    expect(await member.process.stop('SIGTERM')).toMatchObject({ code: 0 });
    await progress(500);
    await member.start();
  }
  await load.verify();
});
