import { DecodeError, Span, Writer } from '@quorate/protocol';
import { DataTree } from '@quorate/tree';
import { Dice } from '../fuzz/mutate';
import { PARSERS } from '../fuzz/parsers';
import { Round, ROUND_INPUTS } from '../fuzz/round';

const SEEDS = 3;

test.each(Object.keys(PARSERS))('the %s parser takes some changed inputs, and refuses the rest', async (parser) => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const round = new Round();
    await PARSERS[parser](new Dice(seed), round).catch((cause) => {
      throw new Error(`Replay it with: npm run fuzz -- ${parser} --seed ${seed}`, { cause });
    });
    // If nearly all went one way, the changes would be too wild or too tame to find anything.
    expect(round.inputs).toBe(ROUND_INPUTS);
    expect(round.accepted).toBeGreaterThan(ROUND_INPUTS * 0.05);
    expect(round.accepted).toBeLessThan(ROUND_INPUTS * 0.99);
  }
});

test('a seed gives the same inputs each time', async () => {
  for (const fuzz of Object.values(PARSERS)) {
    const [first, second] = [new Round(), new Round()];
    for (const round of [first, second]) await fuzz(new Dice(99), round);
    expect(second).toEqual(first);
  }
});

test('an error that is no refusal is a failure', () => {
  expect(() => new Round().attemptNow([DecodeError], () => Buffer.alloc(0).readInt32BE())).toThrow('bounds');
});

test('an imported ACL with a null id can come, go and come again', () => {
  const { acls } = DataTree.initial(1);
  const acl = Span.of(new Writer().int(1).int(31).string('sasl').int(-1).take());
  acls.release(acls.acquire(acl));
  expect(acls.get(acls.acquire(acl)).entries).toEqual([{ perms: 31, scheme: 'sasl', id: '' }]);
});
