import { Client, Counter, hasCode, isConnectionError, ReadWriteLock, WorkQueue } from '@quorate/client';
import { CLIENT_PORT } from '../cluster/member';
import { Nemesis } from '../faults/nemesis';
import { tappedHost } from '../wire/tap';
import { play } from './testing/scenario';

const SEEDS = Array.from({ length: Number(process.env.RECIPE_SEEDS ?? 3) }, (_, index) => index + 1);
const FAULTY_MS = 8000;
const RECOVERY_MS = 30_000;

/** An application on the production client, on a machine of its own. */
function application(scene) {
  const process = scene.addClientProcess();
  const connectString = scene.members.map(({ name }) => `${name}:${CLIENT_PORT}`).join();
  const client = new Client(connectString, { host: tappedHost(process, scene.conversations), sessionTimeoutMs: 1500 });
  const dice = scene.world.dice.fork();
  const work = (maxMs: number) => new Promise<void>((resolve) => process.after(dice.scale(1, maxMs), resolve));
  return { process, client, dice, work, rounds: 0, prod: () => undefined };
}

/** Three applications repeat `round` under faults, and each must get through two more once those are cured. */
async function underFaults(scene, round) {
  await scene.startAll();
  const applications = [application(scene), application(scene), application(scene)];
  let stopped = false;
  const running = applications.map(async (app) => {
    for (; !stopped; app.rounds++) await round(app);
  });
  for (const loop of running) loop.catch((error) => scene.world.scheduler.abort(error));
  await new Nemesis(scene, applications).rage(FAULTY_MS);
  const before = applications.map(({ rounds }) => rounds);
  const allGoOn = () => applications.every(({ rounds }, index) => rounds > before[index] + 2);
  await scene.until('every application to go on', allGoOn, RECOVERY_MS);
  stopped = true;
  await scene.within('the last rounds', Promise.all(running), RECOVERY_MS);
  await scene.settled();
  const onlyLiveSessions = () => scene.leader.status.sessionCount === applications.length;
  await scene.until('the abandoned sessions to expire', onlyLiveSessions, RECOVERY_MS);
  return applications[0].client;
}

it.each(SEEDS)("fires a lock holder's signal before a rival acquires, and leaves no orphan (seed %i)", (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    const holders = new Set<{ app; hold; writes: boolean }>();
    let isolated = false;
    let takeovers = 0;
    const client = await underFaults(scene, (app) => {
      const writes = app.dice.chance(0.6);
      return new ReadWriteLock(app.client, '/lock')[writes ? 'write' : 'read'].run(async (hold) => {
        for (const rival of [...holders].filter((other) => writes || other.writes)) {
          // A paused process can be told nothing; that is what the token is for.
          const isFenced = rival.app.process.everPaused && rival.hold.token < hold.token;
          expect(rival.hold.signal.aborted || isFenced).toBe(true);
          takeovers++;
        }
        const entry = { app, hold, writes };
        holders.add(entry);
        if (writes && takeovers < 2 && !isolated) {
          // It works on, cut off, until a rival has the lock.
          isolated = true;
          const before = takeovers;
          const cure = scene.world.partition([app.process.machine], scene.machines);
          await scene.until('a rival to take over', () => takeovers > before, RECOVERY_MS).finally(cure);
          isolated = false;
        } else {
          await app.work(1000);
        }
        holders.delete(entry);
      });
    });
    const line = client
      .sync()
      .then(() => client.getChildren('/lock').catch((error) => (hasCode(error, 'NoNode') ? [] : error)));
    expect(await scene.within('the line', line)).toEqual([]);
    expect(takeovers).toBeGreaterThan(0);
  }),
);

it.each(SEEDS)('loses no queued item, and counts no addition twice (seed %i)', (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    const put: string[] = [];
    const taken = new Set<string>();
    const sums: number[] = [];
    let items = 0;
    let unknownAdditions = 0;
    const outcomeOf = (request: Promise<unknown>) =>
      request.then(
        () => 'done',
        (error) => (isConnectionError(error) ? error.outcome : Promise.reject(error)),
      );
    const client = await underFaults(scene, async (app) => {
      const queue = new WorkQueue(app.client, '/queue');
      const name = `item ${++items}`;
      if ((await outcomeOf(queue.put(name))) === 'done') {
        put.push(name);
        const item = await queue.take();
        taken.add(`${item.data}`);
        await app.work(200);
        await item.done();
      }
      const added = new Counter(app.client, '/counter').add().then((sum) => sums.push(sum));
      if ((await outcomeOf(added)) === 'unknown') unknownAdditions++;
    });
    const total = await scene.within('the counter', new Counter(client, '/counter').get());
    const left = await scene.within('the items', client.getChildren('/queue/items'));
    const waiting = await scene.within(
      'their data',
      Promise.all(left.map((name) => client.getData(`/queue/items/${name}`))),
    );
    expect(put.filter((name) => !taken.has(name) && !waiting.some(({ data }) => `${data}` === name))).toEqual([]);
    expect(await scene.within('the claims', client.getChildren('/queue/claims'))).toEqual([]);
    expect(new Set(sums).size).toBe(sums.length);
    expect(total - sums.length).toBeGreaterThanOrEqual(0);
    expect(total - sums.length).toBeLessThanOrEqual(unknownAdditions);
  }),
);
