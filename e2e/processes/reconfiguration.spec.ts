import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Client, connect, digestCredential, digestIdentity, fourLetterWord } from '@quorate/client';
import { type Ensemble, type EnsembleMember, prepareEnsemble, startEnsemble } from '../support/ensemble';
import { freePort } from '../support/ports';
import { waitUntil } from '../support/wait';
import { startWriteLoad } from '../support/write-load';

const config = [
  'reconfigEnabled=true',
  'standaloneEnabled=false',
  `DigestAuthenticationProvider.superDigest=${digestIdentity('super', 'pw').id}`,
];
const zooCfgOf = ({ dataDir }: EnsembleMember) => join(dataDir, 'zoo.cfg');
const lineOf = (member: EnsembleMember, port = member.port) =>
  `${new RegExp(`^server\\.${member.id}=.*`, 'm').exec(readFileSync(zooCfgOf(member), 'utf8'))[0]}:participant;127.0.0.1:${port}`;

/** Leaves in each member's zoo.cfg the first members, and itself. */
function listOnly(founders: number) {
  for (const member of ensemble.members) {
    const keep = (line, id) => (Number(id) <= founders || Number(id) === member.id ? line : '');
    writeFileSync(zooCfgOf(member), readFileSync(zooCfgOf(member), 'utf8').replace(/^server\.(\d+)=.*/gm, keep));
  }
}

let ensemble: Ensemble;
const clients: Client[] = [];
afterEach(async () => {
  await Promise.all(clients.splice(0).map((client) => client.close()));
  await ensemble.stop();
});

async function clientOf(address: string, options = {}) {
  clients.push(await connect(address, { auth: [digestCredential('super', 'pw')], ...options }));
  return clients.at(-1);
}

test('one member grows to three, which give way to two others, under load and without losing a write', async () => {
  ensemble = await prepareEnsemble({ voters: 5, config });
  listOnly(1);
  const [first, second, third, ...last] = ensemble.members;
  await first.start();
  const load = await startWriteLoad(ensemble, 2);
  await waitUntil('the load runs', () => load.acknowledged > 500);
  await Promise.all([second, third, ...last].map((member) => member.start()));
  const admin = await clientOf(last[0].address);

  const grown = await admin.reconfig({ joining: [lineOf(second), lineOf(third)] });
  expect(grown.stat.version).toBe(-1);
  expect(`${grown.data}`.split('\n').slice(1)).toEqual([
    lineOf(second),
    lineOf(third),
    `version=${grown.stat.mzxid.toString(16)}`,
  ]);
  await admin.reconfig({ members: last.map((member) => lineOf(member)), version: grown.stat.mzxid });
  await waitUntil('the leader has handed over', async () => last.includes(await ensemble.leader()));
  await waitUntil('the old members follow without a vote', async () => (await first.mode()) === 'observer');
  await load.verify();
  await load.close();

  // Their zoo.cfg still names only the first member and themselves.
  await Promise.all(ensemble.members.map((member) => member.kill()));
  await Promise.all(last.map((member) => member.start()));
  expect(await admin.connected().then(() => admin.exists('/writer-0'))).not.toBeNull();
});

test('a change that is unsafe or unauthorised is refused, and a changed client port takes effect', async () => {
  ensemble = await startEnsemble({ config });
  const [first, second, third] = ensemble.members;
  const admin = await clientOf(second.address);
  const absent = (id) => `server.${id}=127.0.0.1:${id}1:${id}2;${id}3`;
  const refusalOf = (change, client = admin) => client.reconfig(change).catch(({ code }) => code);
  expect(await refusalOf({ leaving: ['3'] }, await clientOf(first.address, { auth: [] }))).toBe('NoAuth');
  expect(await refusalOf({ leaving: ['3'], version: 1 })).toBe('BadVersion');
  expect(await refusalOf({ leaving: ['1', '2', '3'] })).toBe('BadArguments');
  expect(await refusalOf({ joining: ['server.4=127.0.0.1:41:42'] })).toBe('BadArguments');
  expect(await refusalOf({ joining: ['server.4=elsewhere.invalid:41:42;43'] })).toBe('BadArguments');
  expect(await refusalOf({ joining: [4, 5, 6].map(absent) })).toBe('NewConfigNoQuorum');

  const port = await freePort();
  await admin.reconfig({ joining: [lineOf(third, port)] });
  await waitUntil('it listens there', async () =>
    (await fourLetterWord({ host: '127.0.0.1', port }, 'srvr')).includes('Mode'),
  );
  expect(await third.mode()).toBeNull();
});

test('in read-only mode a member without a quorum serves reads to those who ask, until the quorum returns', async () => {
  ensemble = await startEnsemble({ config: ['readonlymode.enabled=true'] });
  const [survivor, ...others] = ensemble.members;
  const [willing, unwilling] = await Promise.all(
    [true, false].map((readOnly) => clientOf(survivor.address, { readOnly, sessionTimeoutMs: 40_000 })),
  );
  await willing.create('/mine', 'x', { ephemeral: true });
  const { sessionId } = willing;

  await Promise.all(others.map((member) => member.kill()));
  await waitUntil('it is read-only', () => willing.state === 'readOnly');
  expect(unwilling.state).toBe('suspended');
  expect(await fourLetterWord(survivor, 'isro')).toBe('ro');
  expect(`${(await willing.getData('/mine')).data}`).toBe('x');
  await expect(willing.setData('/mine', 'y')).rejects.toMatchObject({ code: 'NotReadOnly' });

  await others[0].start();
  await waitUntil('both are back', () => willing.state === 'connected' && unwilling.state === 'connected');
  expect((await willing.setData('/mine', 'y')).ephemeralOwner).toBe(sessionId);
});
