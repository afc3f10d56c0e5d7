import { CreateMode, ErrorCode, Op, OPEN_ACL, Reader, writeAcl, Writer } from '@quorate/protocol';
import { applyTransaction, DataTree, Identities, Preparer } from './index';

const SETTINGS = { extendedTypesEnabled: true, enforceQuota: false, extraAclSchemes: [], log: () => undefined };
const TTL_MS = 1000;
const NOBODY = { sessionAttached: () => undefined, sessionDetached: () => undefined };

/** A leader whose proposals stay uncommitted until it is told otherwise. */
function newLeader() {
  const tree = DataTree.initial(0);
  const preparer = new Preparer(tree, SETTINGS);
  const proposals: Buffer[] = [];
  const propose = (timeMs: number, prepare: (txn: Writer) => void) => {
    const txn = new Writer();
    preparer.begin(tree.zxid + proposals.length + 1, timeMs, 0, txn);
    prepare(txn);
    proposals.push(txn.take());
  };
  const write = (timeMs: number, op: Op, encode: (out: Writer) => Writer) =>
    propose(timeMs, (txn) => {
      const caller = { sessionKey: 1, identities: new Identities([]) };
      preparer.write(op, Reader.of(encode(new Writer()).take()), caller, txn);
    });
  const node = (path: string, mode: CreateMode) => (out) => writeAcl(out.string(path).string(''), OPEN_ACL).int(mode);
  return {
    create: (path: string) => write(0, Op.Create, node(path, CreateMode.Persistent)),
    createContainer: (path: string) => write(0, Op.CreateContainer, node(path, CreateMode.Container)),
    createTtl: (path: string) => write(0, Op.CreateTtl, (out) => node(path, CreateMode.Ttl)(out).long(TTL_MS)),
    renew: (path: string) => write(TTL_MS, Op.SetData, (out) => out.string(path).string('').int(-1)),
    delete: (path: string) => write(0, Op.Delete, (out) => out.string(path).int(-1)),
    /** Proposes the deletes that are due, and returns their paths. */
    reap: () =>
      Array.from(preparer.reapable(TTL_MS + 1), (path) => {
        const text = path.text();
        propose(TTL_MS + 1, (txn) => preparer.reap(path, txn));
        return text;
      }),
    commit: () => proposals.splice(0).map((txn) => applyTransaction(tree, tree.zxid + 1, Reader.of(txn), null, NOBODY)),
  };
}

/** With an emptied container and a TTL node that has run out, both committed. */
function leaderWithBothDue() {
  const leader = newLeader();
  leader.createContainer('/container');
  leader.create('/container/child');
  leader.delete('/container/child');
  leader.createTtl('/ttl');
  leader.commit();
  return leader;
}

describe('whether a znode is due is judged as its delete is ordered, with the writes that are not yet committed', () => {
  test.each([
    ['nothing in between', () => undefined, ['/container', '/ttl']],
    ['a renewed TTL node', (leader) => leader.renew('/ttl'), ['/container']],
    ['a new child', (leader) => ['/container/new', '/ttl/new'].forEach(leader.create), []],
    ['a delete by a client', (leader) => leader.delete('/ttl'), ['/container']],
    ['a plain znode in place of the TTL node', (one) => [one.delete('/ttl'), one.create('/ttl')], ['/container']],
    [
      'a plain znode in place of the container',
      (one) => [one.delete('/container'), one.create('/container')],
      ['/ttl'],
    ],
    [
      'an unused container in its place',
      (one) => [one.delete('/container'), one.createContainer('/container')],
      ['/ttl'],
    ],
    ['an earlier round of reaping', (leader) => leader.reap(), []],
  ])('%s', (_, inBetween, reaped) => {
    const leader = leaderWithBothDue();
    inBetween(leader);
    expect(leader.reap()).toEqual(reaped);
    expect(leader.commit().filter((error) => error !== ErrorCode.Ok)).toEqual([]);
  });
});

test('a write that is ordered after the delete finds the znode gone', () => {
  const leader = leaderWithBothDue();
  leader.reap();
  leader.renew('/ttl');
  leader.create('/container/late');
  expect(leader.commit()).toEqual([ErrorCode.Ok, ErrorCode.Ok, ErrorCode.NoNode, ErrorCode.NoNode]);
});
