import { serverLines } from '../cluster/member-list';
import { create, setData } from '../wire/build';
import { newSession } from '../wire/wire-client';
import { atEveryStep, scenario, TIMEOUT_MS } from './testing/scenario';

const NEW_CONFIG_NO_QUORUM = -13;
const withSpares = (spares) => ({ voters: 3, spares, options: { reconfigEnabled: true } });

/** Starts the listed members, writes, and then lets the spares catch up. */
async function begin(scene) {
  for (const member of scene.listed) member.start();
  await scene.run(await scene.settled(), create('/a', 'acknowledged'));
  for (const member of scene.members) member.start();
  return scene.settled(scene.members);
}

function reconfigure(scene, voters, through = scene.leader) {
  return scene
    .dial(scene.admin, through, newSession(TIMEOUT_MS))
    .send({ op: 'reconfig', members: serverLines(voters) });
}

it(
  'hands the ensemble to members that were never in it, and their client stays connected',
  scenario(withSpares(3), async (scene) => {
    await begin(scene);
    const [old, fresh] = [scene.members.slice(0, 3), scene.members.slice(3)];
    const load = await scene.load(fresh[0]);
    expect((await reconfigure(scene, fresh)).result.error).toBe(0);
    expect(fresh).toContain(await scene.settled(fresh));
    await scene.pass(500);
    for (const member of old) member.cutPower();
    await load.stop();
    expect(load.client.closed).toBe(false);

    for (const member of fresh) member.cutPower();
    for (const member of fresh.slice(1)) member.start();
    expect(await scene.read(fresh[1], '/a')).toBe('acknowledged');
  }),
);

it(
  'refuses a list whose majority is not in step',
  scenario(withSpares(2), async (scene) => {
    const leader = await begin(scene);
    const spares = scene.members.slice(3);
    for (const member of spares) member.kill();
    await scene.pass(100);
    expect((await reconfigure(scene, [leader, ...spares])).result.error).toBe(NEW_CONFIG_NO_QUORUM);
  }),
);

it(
  'commits nothing on the old majority alone while a change is in flight',
  scenario(withSpares(2), async (scene) => {
    const leader = await begin(scene);
    const spares = scene.members.slice(3);
    const client = await scene.connect(leader);
    for (const { machine } of spares) machine.volume.extraSyncMs = 2000;
    const change = reconfigure(scene, [leader, ...spares]);
    await scene.pass(100);
    const reply = await client.send(setData('/a', 'behind the change'));
    expect(reply.atMs - reply.exchange.sentAtMs).toBeGreaterThan(1500);
    expect((await change).zxid).toBeLessThan(reply.zxid);
    for (const { machine } of spares) machine.volume.extraSyncMs = 0;
  }),
);

it(
  'elects a leader when only the removed members know of the commit, and they have the longest logs',
  scenario(withSpares(3), async (scene) => {
    const leader = await begin(scene);
    const [old, fresh] = [scene.members.slice(0, 3), scene.members.slice(3)];
    const client = await scene.connect(leader);
    // The commit waits for the old members' disks. By then the new ones have the change, and hear nothing more.
    for (const { machine } of old) machine.volume.extraSyncMs = 200;
    const change = reconfigure(scene, fresh);
    await scene.pass(320);
    for (const member of fresh) member.cutPower();
    void client.send(setData('/a', 'only the old members logged this'));
    expect((await change).result.error).toBe(0);
    await scene.pass(500);
    for (const member of fresh) member.start();
    expect(fresh).toContain(await scene.settled(fresh));
    expect(await scene.read(fresh[0], '/a')).toBe('acknowledged');
  }),
);

it('keeps one ensemble through a power cut at any step of a change and the election after it', () =>
  atEveryStep(withSpares(2), async (scene, step) => {
    const leader = await begin(scene);
    const voters = [scene.followers[0], ...scene.members.slice(3)];
    const trap = scene.atDiskStep(voters[1], step, () => scene.members.forEach((member) => member.cutPower()));
    void reconfigure(scene, voters, leader);
    await scene.pass(500);
    trap.disarm();
    await scene.run(await scene.startAll(), create('/b'));
    expect(await scene.read(scene.leader, '/a')).toBe('acknowledged');
    return trap.sprung;
  }));
