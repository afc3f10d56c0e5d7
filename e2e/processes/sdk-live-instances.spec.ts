import { type InstanceList, Quorate } from '@quorate/sdk';
import { untilState } from '../suites/harness';
import { untilStatuses } from '../suites/sdk-statuses';
import { type Ensemble, startEnsemble } from '../support/ensemble';
import { type Example, startExample } from '../support/example';
import { startProvider } from '../support/provider';
import { waitUntil } from '../support/wait';

let ensemble: Ensemble;
const cleanups: (() => unknown)[] = [];

beforeAll(async () => void (ensemble = await startEnsemble({ config: ['minSessionTimeout=1000'] })));
afterAll(() => ensemble?.stop());
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));

async function subscribe(service: string, connect = ensemble.connectString) {
  const quorate = await Quorate.connect({ connect, cacheDir: false });
  cleanups.push(() => quorate.close());
  return { quorate, list: await quorate.discover(service) };
}

async function provide(options: Parameters<typeof startProvider>[0]) {
  const provider = await startProvider(options);
  cleanups.push(() => provider.kill());
  return provider;
}

function historyOf(list: InstanceList, id: string) {
  const history: string[] = [];
  list.onChange(({ updated, removed }) => {
    for (const one of updated) if (one.id === id) history.push(`${one.status} ${one.cause}`);
    for (const one of removed) if (one.id === id) history.push('gone');
  });
  return history;
}

it('sees a killed instance turn suspect from another member, and then go without turning up again', async () => {
  const [first, second] = ensemble.members;
  await provide({ connect: first.address, service: 'killed', id: 'stays' });
  const victim = await provide({ connect: first.address, service: 'killed', id: 'dies', sessionTimeoutMs: 3000 });
  const { list } = await subscribe('killed', second.address);
  const history = historyOf(list, 'dies');
  const picks: string[] = [];
  list.onChange(() => picks.push(list.pick().id, list.pick().id));
  await victim.kill();
  await untilStatuses(list, { stays: 'up' });
  expect(history).toEqual(['suspect socket-lost', 'gone']);
  expect(new Set(picks)).toEqual(new Set(['stays']));
});

it('sees a frozen instance turn suspect, and up again when it thaws', async () => {
  const frozen = await provide({ connect: ensemble.connectString, service: 'frozen', id: 'a', sessionTimeoutMs: 4000 });
  const { list } = await subscribe('frozen');
  const history = historyOf(list, 'a');
  frozen.signal('SIGSTOP');
  await waitUntil('it is noticed', () => history.length > 0);
  frozen.signal('SIGCONT');
  await untilStatuses(list, { a: 'up' });
  expect(history[0]).toBe('suspect silent');
});

describe('under steady calls through the picker', () => {
  async function start(service: string) {
    const example = await startExample({ connectString: ensemble.connectString, service });
    cleanups.push(example.kill);
    return example;
  }

  /** Nothing is retried. */
  function callSteadily(list: InstanceList) {
    const calls = { failures: [] as string[], answeredBy: [] as string[], running: true };
    const callers = Array.from({ length: 3 }, async () => {
      while (calls.running) {
        try {
          const { address, port } = list.pick();
          const response = await fetch(`http://${address}:${port}/`);
          if (!response.ok) throw new Error(`HTTP ${response.status}`);
          calls.answeredBy.push((await response.json()).id);
        } catch (error) {
          calls.failures.push(`${error} ${error.cause ?? ''}`);
          calls.running = false;
        }
      }
    });
    const stop = () => ((calls.running = false), Promise.all(callers));
    cleanups.push(stop);
    const untilAnsweredBy = async (examples: Example[]) => {
      calls.answeredBy.length = 0;
      await waitUntil('all answer', () => !calls.running || examples.every(({ id }) => calls.answeredBy.includes(id)));
      expect(calls.failures).toEqual([]);
    };
    return { untilAnsweredBy, stop };
  }

  it('a rolling restart of five instances fails no call, nor does a restart of the whole ensemble', async () => {
    const examples = await Promise.all(Array.from({ length: 5 }, () => start('steady')));
    const { quorate, list } = await subscribe('steady');
    const calls = callSteadily(list);
    await calls.untilAnsweredBy(examples);
    for (const [index, example] of examples.entries()) {
      await example.stop();
      examples[index] = await start('steady');
    }
    await calls.untilAnsweredBy(examples);

    const sizes: number[] = [];
    list.onChange(() => sizes.push(list.all.length));
    await Promise.all(ensemble.members.map((member) => member.kill()));
    await untilState(quorate.client, 'suspended');
    await calls.untilAnsweredBy(examples);
    expect(list.stale).toBe(true);
    await Promise.all(ensemble.members.map((member) => member.start()));
    await waitUntil('the list is fresh', () => !list.stale && list.up.length === 5);
    await calls.untilAnsweredBy(examples);
    await calls.stop();
    expect(sizes.filter((size) => size !== 5)).toEqual([]);
  });
});
