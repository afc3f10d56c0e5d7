import type { Member } from '@quorate/contract';
import { ReleaseStream } from '../../suites/api-release-stream';
import { startEnsemble } from '../../support/ensemble';
import { startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';

const cleanups: (() => Promise<unknown>)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

function stopLater<Running extends { stop(): Promise<unknown> }>(running: Running): Running {
  cleanups.push(() => running.stop());
  return running;
}

it('keeps every acknowledged release, and its audit row, through kill -9', async () => {
  const platform = stopLater(await startPlatform());
  const releases = stopLater(new ReleaseStream([platform]));
  for (let round = 0; round < 4; round++) {
    await releases.more(100);
    await platform.kill('SIGKILL');
    await platform.start();
  }
  await releases.stop();
  await releases.expectNothingLost();
});

it('fails no release, and shows who leads, while leaders are killed and frozen', async () => {
  const ensemble = stopLater(await startEnsemble());
  const platform = stopLater(await startPlatform({ connect: ensemble.connectString }));
  const stream = await platform.follow();
  const releases = stopLater(new ReleaseStream([platform]));
  const shownAs = async (id: number) =>
    (await platform.get('/ensemble')).members.find((member: Member) => member.id === `${id}`).role;

  for (let round = 0; round < 3; round++) {
    await releases.more();
    const leader = await ensemble.leader();
    await waitUntil('the leader is shown', async () => (await shownAs(leader.id)) === 'leader');
    stream.events.length = 0;
    await leader.kill();
    await releases.more();
    await waitUntil('its loss is shown', async () => (await shownAs(leader.id)) === 'unreachable');
    await waitUntil('that is announced', () => stream.events.some(({ topic }) => topic === 'ensemble'));
    await leader.start();
  }
  const frozen = await ensemble.leader();
  frozen.freeze();
  await releases.more();
  frozen.thaw();
  await releases.more();

  await releases.stop();
  expect(releases.failures).toEqual([]);
  await releases.expectNothingLost();
});
