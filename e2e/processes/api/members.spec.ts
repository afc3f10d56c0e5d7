import { connect, digestCredential, hex } from '@quorate/client';
import { EnsembleSeries } from '@quorate/contract';
import { type Ensemble, startEnsemble } from '../../support/ensemble';
import { type Platform, startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';

let ensemble: Ensemble;
let platform: Platform;

beforeAll(async () => {
  ensemble = await startEnsemble();
  platform = await startPlatform({ connect: ensemble.connectString });
});

afterAll(() => Promise.all([platform?.stop(), ensemble?.stop()]));

it('shows and expires the sessions of every member', async () => {
  for (const { id, address } of ensemble.members) {
    const client = await connect(address, { auth: [digestCredential(`tool-${id}`, 'x')], renewSession: false });
    await client.create(`/held-${id}`, '', { ephemeral: true });
    await client.watch('/held', () => undefined, { recursive: true });
    const path = `/sessions/${hex(client.sessionId!)}`;
    await platform.shows(path, {
      memberId: `${id}`,
      identities: expect.arrayContaining([`digest:tool-${id}`]),
      idleMs: expect.any(Number),
      watchCount: 1,
      ephemerals: [`/held-${id}`],
      watches: [{ kind: 'recursive', path: '/held' }],
    });
    await platform.change('DELETE', path);
    await waitUntil('the client knows', () => client.state === 'closed');
    expect((await platform.request(`/znodes?path=/held-${id}`)).status).toBe(404);
  }
  expect(await platform.get('/sessions')).toMatchObject([{ own: true }, { own: true }, { own: true }]);
});

it("samples every member, and notes an election and the gap in the lost member's figures", async () => {
  const series = async () => EnsembleSeries.parse(await platform.get('/ensemble/series'));
  const measured = async () => (await series()).samples.at(-1)?.members.filter(({ sessions }) => sessions).length;
  await waitUntil('all three are measured', async () => (await measured()) === 3);
  const lost = await ensemble.leader();
  await lost.kill();
  const leader = await ensemble.leader();
  await platform.shows('/ensemble/series', { elections: [{ leaderId: `${lost.id}` }, { leaderId: `${leader.id}` }] });
  await waitUntil('two are measured', async () => (await measured()) === 2);
  await platform.shows('/ensemble', { members: ensemble.members.map((one) => ({ lag: one === lost ? null : 0 })) });
});
