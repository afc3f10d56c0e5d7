import { create, getData, setData } from '../wire/build';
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
