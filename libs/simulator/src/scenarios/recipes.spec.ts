import {
  Barrier,
  Counter,
  Group,
  hasCode,
  isConnectionError,
  ReadWriteLock,
  TreeCache,
  uniqueName,
  WorkQueue,
} from '@quorate/client';
import { posix } from 'node:path';
import { Nemesis } from '../faults/nemesis';
import { create, remove } from '../wire/build';
import { ask } from '../workload/audit';
import { play } from './testing/scenario';

const SEEDS = Array.from({ length: Number(process.env.RECIPE_SEEDS ?? 3) }, (_, index) => index + 1);
const FAULTY_MS = 8000;
const RECOVERY_MS = 30_000;

const outcomeOf = (request: Promise<unknown>) =>
  request.then(
    () => 'done',
    (error) => (isConnectionError(error) ? error.outcome : Promise.reject(error)),
  );

/** An application on the production client, on a machine of its own. */
function application(scene) {
  const process = scene.addClientProcess();
  const client = scene.newClient(process, { sessionTimeoutMs: 1500 });
  const dice = scene.world.dice.fork();
  const work = (maxMs: number) => new Promise<void>((resolve) => process.after(dice.scale(1, maxMs), resolve));
  return { process, client, dice, work, rounds: 0, prod: () => undefined };
}

/** Three applications repeat `round` under faults, and each must get through two more once those are cured. */
async function underFaults(scene, round, bystanders = []) {
  await scene.startAll();
  const applications = [application(scene), application(scene), application(scene)];
  let stopped = false;
  const running = applications.map(async (app) => {
    for (; !stopped; app.rounds++) await round(app);
  });
  for (const loop of running) loop.catch((error) => scene.world.scheduler.abort(error));
  await new Nemesis(scene, [...applications, ...bystanders]).rage(FAULTY_MS);
  const before = applications.map(({ rounds }) => rounds);
  const allGoOn = () => applications.every(({ rounds }, index) => rounds > before[index] + 2);
  await scene.until('every application to go on', allGoOn, RECOVERY_MS);
  stopped = true;
  await scene.within('the last rounds', Promise.all(running), RECOVERY_MS);
  await scene.settled();
  const onlyLiveSessions = () => scene.leader.status.sessionCount === applications.length + bystanders.length;
  await scene.until('the abandoned sessions to expire', onlyLiveSessions, RECOVERY_MS);
  return applications[0].client;
}

it.each(SEEDS)("fires a lock holder's signal before a rival acquires, and leaves no orphan (seed %i)", (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    const holders = new Set<{ writes: boolean }>();
    let isolated = false;
    let takeovers = 0;
    const client = await underFaults(scene, (app) => {
      const writes = app.dice.chance(0.6);
      return new ReadWriteLock(app.client, '/lock')[writes ? 'write' : 'read'].run(async (hold) => {
        scene.holds.add({
          path: '/lock',
          shared: !writes,
          token: hold.token,
          signal: hold.signal,
          holder: app.process,
        });
        takeovers += [...holders].filter((other) => writes || other.writes).length;
        const entry = { writes };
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

it.each(SEEDS)('gives no name twice (seed %i)', (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    const names: string[] = [];
    await underFaults(scene, async ({ client, work }) => {
      await outcomeOf(uniqueName(client, '/names/worker').then((name) => names.push(name)));
      await work(500);
    });
    expect(names.length).toBeGreaterThan(6);
    expect(new Set(names).size).toBe(names.length);
  }),
);

it.each(SEEDS)('lets nobody past a barrier until it is lowered, and then everybody (seed %i)', (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    await scene.startAll();
    const applications = [application(scene), application(scene), application(scene)];
    const barriers = applications.map(({ client }) => new Barrier(client, '/barrier'));
    await scene.within('the barrier', barriers[0].raise());
    let passed = 0;
    const waits = Promise.all(barriers.map((barrier) => barrier.wait().then(() => passed++)));
    await new Nemesis(scene, applications).rage(FAULTY_MS);
    const leader = await scene.settled();
    expect(passed).toBe(0);
    await scene.within('the barrier to be lowered', ask(scene, leader, remove('/barrier')));
    await scene.within('everybody to pass', waits, RECOVERY_MS);
  }),
);

it.each(SEEDS)('shows a group just those who have joined and not left, with their last data (seed %i)', (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    await scene.startAll();
    const watcher = application(scene);
    let seen = {};
    const show = (members) => (seen = Object.fromEntries([...members].map(([id, data]) => [id, `${data}`])));
    await scene.within('the watch', new Group(watcher.client, '/group').watch(show));
    const presences = new Map();
    const wanted = {};
    await underFaults(
      scene,
      async ({ client, dice, work, rounds, process: { name } }) => {
        const presence = presences.get(name);
        if (presence === undefined) {
          // A join that failed tidies up in the background, so the next one takes another id.
          const id = `${name}-${rounds}`;
          const joined = new Group(client, '/group').join(id, 'new').then((present) => presences.set(name, present));
          if ((await outcomeOf(joined)) === 'done') wanted[id] = 'new';
        } else if (dice.chance(0.2)) {
          presences.delete(name);
          delete wanted[posix.basename(presence.path)];
          await presence.remove();
        } else {
          await outcomeOf(presence.setData((wanted[posix.basename(presence.path)] = `round ${rounds}`)));
        }
        await work(1000);
      },
      [watcher],
    );
    await scene.pass(3000);
    expect(seen).toEqual(wanted);
  }),
);

it.each(SEEDS)('never shows half of a multi or an older state in an atomic tree cache (seed %i)', (seed) =>
  play({ voters: 3 }, seed, async (scene) => {
    const paths = ['/cached/a', '/cached/b', '/cached/b/c'];
    await scene.run(await scene.startAll(), { op: 'multi', steps: ['/cached', ...paths].map((path) => create(path)) });
    const watcher = application(scene);
    const shown: number[][] = [];
    const onChange = (_, { nodes }) => shown.push(paths.map((path) => nodes.get(path).stat.mzxid));
    const cache = await scene.within(
      'the cache',
      TreeCache.open(watcher.client, '/cached', { atomic: true, onChange }),
    );
    const client = await underFaults(
      scene,
      async ({ client, work, rounds }) => {
        await outcomeOf(client.multi(paths.map((path) => ({ type: 'setData', path, data: `${rounds}` }))));
        await work(1000);
      },
      [watcher],
    );
    const [, { stat }] = await scene.within('the node', Promise.all([client.sync(), client.getData(paths[0])]));
    await scene.within('the cache to catch up', cache.sync());
    expect(shown.filter((zxids) => new Set(zxids).size > 1)).toEqual([]);
    expect(shown).toEqual(shown.toSorted((a, b) => a[0] - b[0]));
    expect(shown.at(-1)[0]).toBe(stat.mzxid);
  }),
);
