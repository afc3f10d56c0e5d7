import { MAX_ZXID_COUNTER, zxidOf } from '@quorate/protocol';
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

function historyAt(zxid) {
  const history = new History({ digest: 0, peers: [], peersProposedIn: () => null, apply: () => undefined }, 1 << 20);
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
  expect(history.last.lastZxid).toBe(zxidOf(1, 5));
});

it('keeps two epochs apart when the first has used every counter', () => {
  const [start, full] = [zxidOf(1, MAX_ZXID_COUNTER - 15), zxidOf(1, MAX_ZXID_COUNTER)];
  const history = historyAt(start);
  history.append(batch(start, start + 1, 15));
  history.append(batch(full, zxidOf(2, 1)));
  expect(history.epochEnds()).toEqual([full, zxidOf(2, 1)]);
  expect(history.lastSharedWith([full]).lastZxid).toBe(full);
});
