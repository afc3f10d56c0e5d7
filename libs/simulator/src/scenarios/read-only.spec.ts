import { Lock } from '@quorate/client';
import { create, exists, getData, setData } from '../wire/build';
import { ERROR } from '../wire/messages';
import { newSession } from '../wire/wire-client';
import { scenario, TIMEOUT_MS } from './testing/scenario';

const READ_ONLY = { voters: 3, options: { readOnlyModeEnabled: true } };
const WILLING = { ...newSession(TIMEOUT_MS), readOnly: true };

it(
  'serves only committed state, only to clients that accept it, and hangs up when the quorum is back',
  scenario(READ_ONLY, async (scene) => {
    const former = await scene.startAll();
    const writer = await scene.connect(former);
    await writer.send(create('/a', 'committed'));
    const heal = scene.isolate(former);
    void writer.send(setData('/a', 'only logged'));
    await scene.pass(4000);
    expect(await scene.attempt(former).welcomed).toBe(false);

    const reader = await scene.connect(former, WILLING);
    expect(reader.conversation.welcome.readOnly).toBe(true);
    expect((await reader.send(getData('/a'))).result.data).toBe('committed');
    expect((await reader.send(create('/b'))).result.error).toBe(ERROR.notReadOnly);
    heal();
    await scene.until('the reader to be dropped', () => reader.closed, 2000);
  }),
);

it(
  'is refused to a client that has seen a later state',
  scenario(READ_ONLY, async (scene) => {
    const leader = await scene.startAll();
    const [behind] = scene.followers;
    const client = await scene.connect(leader);
    await scene.settled();
    const heal = scene.isolate(behind);
    await client.send(create('/new'));
    await scene.pass(4000);
    expect(await scene.attempt(behind, WILLING).welcomed).toBe(true);
    expect(await scene.attempt(behind, { ...client.credentials, readOnly: true }).welcomed).toBe(false);
    heal();
  }),
);

it(
  'is off by default',
  scenario({ voters: 3 }, async (scene) => {
    const member = await scene.startAll();
    const heal = scene.isolate(member);
    await scene.pass(4000);
    expect(await scene.attempt(member, WILLING).welcomed).toBe(false);
    heal();
  }),
);

it(
  'closes a connection first, then lets its session resume, and renews nothing',
  scenario(READ_ONLY, async (scene) => {
    const leader = await scene.startAll();
    const [member] = scene.followers;
    const client = await scene.connect(member, WILLING);
    await client.send(create('/mine', '', 'ephemeral'));
    const heal = scene.isolate(member);
    await scene.until('the connection to close', () => client.closed, TIMEOUT_MS / 3);

    const resumed = await scene.connect(member, client.credentials);
    expect(resumed.conversation.welcome).toMatchObject({ readOnly: true, sessionId: client.credentials.sessionId });
    await scene.pass(TIMEOUT_MS);
    expect(await scene.read(leader, '/mine')).toBeUndefined();
    expect((await resumed.send(exists('/mine'))).result.error).toBe(ERROR.ok);
    heal();
  }),
);

it(
  'makes the client give up its lock at once, and lose its session in time although it gets answers',
  scenario(READ_ONLY, async (scene) => {
    await scene.startAll();
    // Long enough that the member turns read-only before silence alone would fire the signal.
    const sessionTimeoutMs = 15_000;
    const client = scene.newClient(scene.addClientProcess(), { sessionTimeoutMs, readOnly: true });
    const hold = await scene.within('the lock', new Lock(client, '/lock').acquire());
    const states = [];
    client.onStateChange((state) => states.push([state, hold.signal.aborted]));
    const cutAtMs = scene.nowMs;
    const cures = scene.members.map((member) => scene.isolate(member));
    await scene.until('read-only service', () => client.state === 'readOnly', (2 * sessionTimeoutMs) / 3 - 100);
    expect(await scene.within('a read', client.getChildren('/lock'))).toHaveLength(1);
    await scene.until('the loss', () => client.sessionId === null, cutAtMs + sessionTimeoutMs + 20 - scene.nowMs);
    expect(states.slice(0, 3)).toEqual([
      ['suspended', false],
      ['readOnly', true],
      ['lost', true],
    ]);

    for (const cure of cures) cure();
    await scene.until('a new session', () => client.state === 'connected');
  }),
);
