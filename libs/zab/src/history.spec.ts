import { MAX_ZXID_COUNTER, zxidOf } from '@quorate/protocol';
import * as fc from 'fast-check';
import { BatchBuilder } from './batch';
import { History } from './history';

function batch(previousZxid, firstZxid, count = 1) {
  const builder = new BatchBuilder(previousZxid, firstZxid);
  for (let entry = 0; entry < count; entry++) {
    builder.begin();
    builder.end();
  }
  return builder.seal();
}

function historyAt(zxid, retainedBytes = 1 << 20) {
  const history = new History(
    { digest: 0, peers: [], peersProposedIn: () => null, apply: () => undefined },
    retainedBytes,
  );
  history.reset(zxid);
  return history;
}

// Recovery, a sync and a broadcast all add to the history in this one way.
it.each([
  ['a gap within an epoch', zxidOf(1, 5), zxidOf(1, 7)],
  ['a gap before its predecessor', zxidOf(1, 6), zxidOf(1, 7)],
  ['a repeat', zxidOf(1, 4), zxidOf(1, 5)],
  ['a new epoch without its first entry', zxidOf(1, 5), zxidOf(2, 2)],
  ['a new epoch that follows entries which are missing', zxidOf(1, 6), zxidOf(2, 1)],
])('refuses %s', (_, previousZxid, firstZxid) => {
  const history = historyAt(zxidOf(1, 5));
  expect(() => history.append(batch(previousZxid, firstZxid))).toThrow('does not follow');
  expect(history.lastZxid).toBe(zxidOf(1, 5));
});

it('keeps two epochs apart when the first has used every counter', () => {
  const [start, full] = [zxidOf(1, MAX_ZXID_COUNTER - 15), zxidOf(1, MAX_ZXID_COUNTER)];
  const history = historyAt(start);
  history.append(batch(start, start + 1, 15));
  history.append(batch(full, zxidOf(2, 1)));
  expect(history.epochEnds()).toEqual([full, zxidOf(2, 1)]);
  expect(history.batches.lastZxidAt(history.lastSharedWith([full]))).toBe(full);
});

it('gives back the bytes of every batch that it holds, as its memory is used again', async () => {
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.record({ append: fc.integer({ min: 1, max: 300 }) }) },
    { weight: 3, arbitrary: fc.record({ apply: fc.nat(4) }) },
    fc.record({ truncate: fc.nat(3) }),
    fc.record({ need: fc.boolean() }),
  );
  const property = fc.property(fc.nat(3000), fc.array(step, { size: 'large' }), (retainedBytes, steps) => {
    const history = historyAt(0, retainedBytes);
    const { batches } = history;
    const appended = [null];
    for (const { append, apply, truncate, need } of steps) {
      const zxidAt = (index) => batches.lastZxidAt(Math.min(history.applied + index, batches.last));
      if (append) {
        const next = batch(history.lastZxid, history.lastZxid + 1, append);
        history.append(next);
        appended[batches.last] = next.bytes;
      }
      if (apply !== undefined) history.applyUpTo(zxidAt(apply));
      if (truncate !== undefined) history.truncateAfter(zxidAt(truncate));
      if (need !== undefined) history.neededFrom = need ? history.applied : Infinity;
      expect(batches.first).toBeLessThanOrEqual(Math.min(history.neededFrom, history.applied));
      const held = Array.from({ length: batches.last - batches.first }, (_, at) => batches.first + 1 + at);
      expect(held.filter((index) => !batches.at(index).bytes.equals(appended[index]))).toEqual([]);
    }
    history.neededFrom = Infinity;
    history.applyUpTo(history.lastZxid);
    expect(batches.bytesBetween(batches.first, batches.last)).toBeLessThanOrEqual(retainedBytes);
  });
  await fc.assert(property, { seed: 1 });
});
