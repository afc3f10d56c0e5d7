import { randomBytes } from 'node:crypto';
import { Vault } from './vault';

const newVault = () => new Vault([randomBytes(32)]);

it.each(['', 'hunter2', '\uFEFF密码 🙂\0\r\n'])('opens %j as it was sealed, and never seals it alike', (text) => {
  const vault = newVault();
  expect(vault.open(vault.seal(text))).toBe(text);
  expect(vault.seal(text)).not.toBe(vault.seal(text));
});

it('refuses text that was changed, cut, or sealed by another', () => {
  const vault = newVault();
  const sealed = vault.seal('hunter2');
  const changed = sealed.slice(0, 28) + (sealed[28] === 'A' ? 'B' : 'A') + sealed.slice(29);
  for (const text of [changed, sealed.slice(0, -4), sealed.slice(0, 9), newVault().seal('hunter2'), 'hunter2']) {
    expect(() => vault.open(text)).toThrow();
  }
});

it('keeps old text readable and digests the same with a new key, which the old vault lacks', () => {
  const [old, wrapper] = [newVault(), newVault()];
  const next = Vault.unwrap(old.withNewKey().wrap(wrapper), wrapper);
  expect([next.open(old.seal('before')), next.digest('a')]).toEqual(['before', old.digest('a')]);
  expect(() => old.open(next.seal('after'))).toThrow('does not have');
});
