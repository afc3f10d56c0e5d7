import { connect } from '@quorate/client';
import { type Ensemble, type EnsembleMember, startEnsemble } from '../support/ensemble';
import { makeHosts } from '../support/namespaces';
import { waitUntil } from '../support/wait';
import { startWriteLoad, type WriteLoad } from '../support/write-load';

let hosts: ReturnType<typeof makeHosts>;
let ensemble: Ensemble;
let load: WriteLoad;

beforeAll(async () => {
  hosts = makeHosts(3);
  ensemble = await startEnsemble({ placeOf: hosts.placeOf, env: { QUORATE_PEER_SECRET: 'only for this test' } });
});
beforeEach(async () => void (load ??= await startWriteLoad(ensemble, 3)));
afterAll(async () => {
  await load?.close();
  await ensemble?.stop();
  hosts?.remove();
});

const othersThan = (member: EnsembleMember) => ensemble.members.filter((other) => other !== member);
const idsOf = (members: EnsembleMember[]) => members.map(({ id }) => id);

const cuts = {
  'both ways': (member: EnsembleMember) => {
    hosts.deafen(member.id, idsOf(othersThan(member)));
    for (const other of othersThan(member)) hosts.deafen(other.id, [member.id]);
  },
  'from what the others send': (member: EnsembleMember) => hosts.deafen(member.id, idsOf(othersThan(member))),
  'from being heard': (member: EnsembleMember) => othersThan(member).forEach(({ id }) => hosts.deafen(id, [member.id])),
};

test.each([...Object.keys(cuts).map((cut) => ['leader', cut]), ['follower', 'both ways']])(
  'a %s cut off %s acknowledges nothing, while the majority goes on',
  async (role, cut) => {
    const leader = await ensemble.leader();
    const victim = role === 'leader' ? leader : othersThan(leader)[0];
    const stranded = await connect(victim.address, { sessionTimeoutMs: 6000 });
    cuts[cut](victim);

    await expect(stranded.setData('/', 'in the minority')).rejects.toMatchObject({ outcome: 'unknown' });
    expect(await victim.mode()).toBeNull();
    const majority = await connect(
      othersThan(victim)
        .map(({ address }) => address)
        .join(),
    );
    const { path } = await majority.create('/in-the-majority-', '', { sequential: true });
    const newLeader = await ensemble.leader();
    expect(newLeader).not.toBe(victim);

    hosts.heal();
    await waitUntil('the member is back', async () => (await victim.mode()) === 'follower');
    expect(await ensemble.leader()).toBe(newLeader);
    const back = await connect(victim.address);
    expect(await back.exists(path)).not.toBeNull();
    await Promise.all([stranded.close(), majority.close(), back.close()]);
  },
);

test('the load that ran through all of that lost nothing', async () => {
  expect(load.acknowledged).toBeGreaterThan(0);
  await load.verify();
});
