import { create, getChildren } from '../wire/build';
import { newSession } from '../wire/wire-client';
import { play, TIMEOUT_MS } from './testing/scenario';

const CLIENTS = 2000;

it('takes back thousands of clients that reconnect at once, with one election and no session lost', () =>
  play({ voters: 3, options: { maxClientCnxns: 0 } }, 1, async (scene) => {
    const leader = await scene.startAll();
    const survivors = scene.followers;
    const process = scene.addClientProcess();
    scene.attempt = (member, credentials = newSession(TIMEOUT_MS)) => scene.dial(process, member, credentials);
    const clients = await Promise.all(Array.from({ length: CLIENTS }, () => scene.connect(leader)));
    await Promise.all(clients.map((client, n) => client.send(create(`/${n}`, '', 'ephemeral'))));
    const { epoch } = scene;

    leader.cutPower();
    const resumed = await Promise.all(clients.map((client, n) => scene.connect(survivors[n % 2], client.credentials)));
    await scene.pass(1.5 * TIMEOUT_MS);

    const idsOf = (some) => some.map(({ credentials }) => credentials.sessionId);
    expect(idsOf(resumed)).toEqual(idsOf(clients));
    expect(resumed.filter(({ closed }) => closed)).toHaveLength(0);
    expect(scene.epoch).toBe(epoch + 1);
    expect(scene.entries.filter(({ cause }) => cause.kind === 'expire')).toHaveLength(0);
    expect((await resumed[0].send(getChildren('/'))).result.children).toHaveLength(CLIENTS + 1);
  }));
