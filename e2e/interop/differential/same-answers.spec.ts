import { ErrorCode, EventType, Op } from '@quorate/protocol';
import * as fc from 'fast-check';
import { startQuorumServer } from '../../support/server';
import type { TestServer } from '../../support/test-server';
import { startZooKeeper } from '../../support/zookeeper';
import { type Round, round } from './calls';
import { type Frame, Subject, SUPER_DIGEST } from './subject';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 1000);
/** After this many, the trees are compared and emptied, so that no unlucky ACL shuts the rest out. */
const ROUNDS_PER_TREE = 25;
const NO_REAPING_MS = 2 ** 30;

let servers: TestServer[];
beforeAll(async () => {
  servers = await Promise.all([
    startZooKeeper(
      { forceSync: 'no', enforceQuota: 'true', 'DigestAuthenticationProvider.superDigest': SUPER_DIGEST },
      NO_REAPING_MS,
    ),
    startQuorumServer({
      enforceQuota: true,
      superIdentities: [{ scheme: 'digest', id: SUPER_DIGEST }],
      containerCheckIntervalMs: NO_REAPING_MS,
    }),
  ]);
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

const namesOf = (enumeration: object) => Object.values(enumeration).filter((name) => typeof name === 'string');

/** A line for each frame, so that a failure shows the call beside the answers that differ. */
function transcript(number: number, { connection, calls }: Round, frames: Frame[][]): string[] {
  const asked = [...calls];
  return frames.flatMap((own, to) =>
    own.map((frame) => {
      const call = to === connection && frame.event === undefined ? asked.shift() : undefined;
      return `round ${number}, connection ${to}: ${JSON.stringify(frame)}${call ? ` for ${JSON.stringify(call)}` : ''}`;
    }),
  );
}

test(
  'pipelines of random requests, valid and not, get the replies and events that ZooKeeper gives one at a time',
  async () => {
    const subjects = servers.map(({ port }, index) => new Subject(port, index === 0));
    const onBoth = <T>(act: (subject: Subject) => Promise<T>) => Promise.all(subjects.map(act));
    const seen = new Set<string>();
    await onBoth((subject) => subject.open());
    const rounds = await fc.sample(round, { seed: SEED, numRuns: ROUNDS, unbiased: true });
    for (const [number, next] of rounds.entries()) {
      const [expected, actual] = await onBoth((subject) => subject.play(next));
      expect(transcript(number, next, actual)).toEqual(transcript(number, next, expected));
      for (const { op, error, event } of expected.flat()) {
        for (const name of [Op[op as Op], ErrorCode[error as ErrorCode], event]) seen.add(name as string);
      }
      if (number % ROUNDS_PER_TREE === ROUNDS_PER_TREE - 1) {
        const [expectedTree, actualTree] = await onBoth((subject) => subject.takeTree());
        expect(actualTree).toEqual(expectedTree);
      }
    }
    await onBoth((subject) => subject.close());

    const wanted = [
      // A check exists only inside a multi.
      ...namesOf(Op).filter((name) => name !== 'Check' && name !== 'Error'),
      ...namesOf(EventType),
      ...['MarshallingError', 'Unimplemented', 'BadArguments', 'NoNode', 'NoAuth', 'BadVersion', 'NodeExists'],
      ...['NoChildrenForEphemerals', 'NotEmpty', 'InvalidAcl', 'AuthFailed', 'NoWatcher', 'QuotaExceeded'],
    ];
    expect(wanted.filter((name) => !seen.has(name))).toEqual([]);
  },
  60_000 + 100 * ROUNDS,
);
