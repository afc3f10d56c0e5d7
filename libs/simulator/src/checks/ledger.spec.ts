import { Ledger } from './ledger';
import { verdictOf } from './testing/history-builder';

/** Each step is [member, zxid, digest, content], or [member] for a snapshot. */
function verdict(...steps) {
  const ledger = new Ledger();
  const readers = { a: ledger.reader('a'), b: ledger.reader('b') };
  return verdictOf(() => {
    for (const [member, zxid, digest = zxid, content = 9] of steps) {
      if (zxid === undefined) readers[member].jumped();
      else readers[member].applied(zxid, digest, Buffer.alloc(17, content), 0);
    }
  });
}

it('accepts a member that lags, and one that catches up by snapshot', () => {
  expect(verdict(['a', 1], ['a', 2], ['b', 1], ['a', 3], ['a', 4], ['b'], ['b', 4])).toBe('sound');
});

it('rejects two entries under one zxid', () => {
  expect(verdict(['a', 1], ['b', 1, 1, 8])).toBe('one history');
});

it('rejects two states under one zxid', () => {
  expect(verdict(['a', 1], ['b', 1, 77])).toBe('one history');
});

it('rejects an entry that the others have passed over', () => {
  expect(verdict(['a', 1], ['a', 5], ['b', 2])).toBe('one history');
});

it('rejects an entry applied twice', () => {
  expect(verdict(['a', 1], ['a', 1])).toBe('one history');
});

it('rejects a leader that goes on without a committed entry', () => {
  expect(verdict(['a', 1], ['b', 1], ['a', 2], ['b', 5])).toBe('no acknowledged write lost');
});
