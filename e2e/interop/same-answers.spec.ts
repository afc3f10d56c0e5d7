import {
  type Client,
  ClientError,
  connect,
  digestCredential,
  digestIdentity,
  OPEN_ACL,
  Permission,
} from '@quorate/client';
import fc from 'fast-check';
import { startQuorumServer } from '../support/server';
import type { TestServer } from '../support/test-server';
import { startZooKeeper } from '../support/zookeeper';

const path = fc.constantFrom('/a', '/b', '/a/x', '/a/y', '/a/x/z', '/b/é');
const data = fc.constantFrom('', 'one', 'a longer value');
const version = fc.constantFrom(-1, -1, 0, 1, 2);
const everyone = (perms) => [{ perms, scheme: 'world', id: 'anyone' }];
const acl = fc.oneof(
  { weight: 8, arbitrary: fc.constant(OPEN_ACL) },
  // Reading stays open, because `exists` needs no permission before ZooKeeper 3.9.2.
  fc.integer({ min: 0, max: 31 }).map((perms) => everyone(perms | Permission.Read)),
  fc.constantFrom(
    [{ perms: Permission.All, scheme: 'auth', id: '' }],
    [{ perms: Permission.All, scheme: 'ip', id: '127.0.0.0/8' }],
    [{ perms: Permission.All, scheme: 'ip', id: '192.0.2.1' }, ...everyone(Permission.Read)],
    [{ perms: Permission.All, ...digestIdentity('other', 'secret') }, ...everyone(Permission.Read)],
    [{ perms: Permission.All, scheme: 'digest', id: 'malformed' }],
    [{ perms: Permission.All, scheme: 'unknown', id: 'x' }],
  ),
);
const kind = (type, fields) => fc.record({ type: fc.constant(type), path, ...fields });
const create = kind('create', {
  data,
  acl,
  ephemeral: fc.constantFrom(false, false, true),
  sequential: fc.constantFrom(false, false, true),
});
const change = fc.oneof(
  { weight: 2, arbitrary: create },
  kind('delete', { version }),
  kind('setData', { data, version }),
);
const step = fc.oneof(
  { weight: 6, arbitrary: change },
  kind('setAcl', { acl, version }),
  {
    weight: 2,
    arbitrary: kind('multi', { ops: fc.array(fc.oneof(change, change, kind('check', { version })), { maxLength: 4 }) }),
  },
  kind('multiRead', { ops: fc.array(fc.oneof(kind('getData', {}), kind('getChildren', {})), { maxLength: 3 }) }),
  ...['exists', 'getData', 'getChildrenWithStat'].map((type) => kind(type, { watch: fc.boolean() })),
  kind('getAcl', {}),
);

function perform(client: Client, op, watcher) {
  if (op.type === 'create' || op.type === 'setData') return client[op.type](op.path, op.data, op);
  if (op.type === 'setAcl') return client.setAcl(op.path, op.acl, op);
  if (op.type === 'multiRead') return client.multiRead(op.ops);
  // Before 3.9, ZooKeeper leaves out the Stat of a node created in a multi.
  if (op.type === 'multi') return client.multi(op.ops).then((all) => all.map((one) => (one?.path ? one.path : one)));
  return client[op.type](op.path, { ...op, watch: op.watch ? watcher : undefined });
}

/** Zxids and times differ between servers, so each zxid becomes its rank, and a time only says whether it is set. */
function normalise(transcript: unknown): unknown {
  const zxids = new Set<number>();
  const text = JSON.stringify(transcript, (key, value) => {
    if (key.endsWith('zxid')) zxids.add(value);
    if (value instanceof ClientError) return `${value.code} at ${value.opIndex}`;
    if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value.toSorted();
    return key === 'ephemeralOwner' || key.endsWith('time') ? value > 0 : value;
  });
  const ranks = [...zxids].sort((a, b) => a - b);
  return JSON.parse(text, (key, value) => (key.endsWith('zxid') ? ranks.indexOf(value) : value));
}

let servers: TestServer[];
let runs = 0;
beforeAll(async () => void (servers = await Promise.all([startZooKeeper({ forceSync: 'no' }), startQuorumServer()])));
afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function transcriptOn({ connectString }: TestServer, root: string, steps, pipelined: boolean) {
  const admin = await connect(connectString);
  await admin.create(root);
  const client = await connect(connectString + root, { auth: [digestCredential('me', 'secret')] });
  const events: unknown[] = [];
  const results: unknown[] = [];
  const watcher = ({ type, path }) => events.push({ type, path });
  for (const op of steps) {
    results.push(perform(client, op, watcher).catch((error) => error));
    if (!pipelined) await results.at(-1);
  }
  const settled = await Promise.all(results);
  await client.close();
  const left = await admin.getChildrenWithStat(root);
  await admin.close();
  return normalise({ settled, events, left });
}

test('a pipeline of random requests gets the results, errors, Stats and events that ZooKeeper gives one at a time', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 80 }), async (steps) => {
      const root = `/run-${runs++}`;
      const [expected, actual] = await Promise.all(
        servers.map((server, index) => transcriptOn(server, root, steps, index === 1)),
      );
      expect(actual).toEqual(expected);
    }),
    { numRuns: Number(process.env.RUNS ?? 100), seed: Number(process.env.SEED ?? 1), endOnFailure: true },
  );
});
