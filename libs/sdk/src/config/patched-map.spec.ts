import * as fc from 'fast-check';
import { PatchedMap } from './patched-map';

it('holds what a copied map would, and names every key that differs from an earlier one', async () => {
  const change = fc.tuple(fc.nat(120).map(String), fc.constantFrom('', 'x', undefined));
  await fc.assert(
    fc.property(fc.array(fc.array(change, { maxLength: 60, size: 'max' })), (releases) => {
      const history = [{ patched: new PatchedMap(), plain: new Map<string, string>() }];
      for (const changes of releases) {
        const patched = history.at(-1).patched.with(changes);
        const plain = new Map(
          [...new Map([...history.at(-1).plain, ...changes])].filter(([, value]) => value !== undefined),
        );
        for (const earlier of history) {
          const named = new Set(PatchedMap.mayDiffer(earlier.patched, patched));
          const others = [...plain.keys(), ...earlier.plain.keys()].filter((key) => !named.has(key));
          expect(others.map((key) => patched.get(key))).toEqual(others.map((key) => earlier.plain.get(key)));
        }
        history.push({ patched, plain });
      }
      for (const { patched, plain } of history) expect([...patched].sort()).toEqual([...plain].sort());
    }),
    { seed: 1 },
  );
});
