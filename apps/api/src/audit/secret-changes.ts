import { diffKeys } from '@quorate/config-text';
import { SECRET_MASK, type KeyChange } from '@quorate/contract';
import type { ConfigLayer, ContextChange } from '@quorate/sdk';
import type { Vault } from '../platform/vault';

/** Changes as the outbox and the database hold them. Only `changes` is ever shown. */
export interface SealedChanges {
  changes: KeyChange[];
  /** The changes that are masked there, whole and encrypted. */
  secrets: string | null;
}

export type Values = Pick<ConfigLayer, 'values' | 'secretKeys'>;

const involvesSecret = ({ wasSecret, isSecret }: KeyChange): boolean => Boolean(wasSecret || isSecret);

/** A value that is secret on either side is masked on both, or a preview would reveal it. */
export function masked(change: ContextChange): KeyChange {
  const { key, before, after, isSecret } = change;
  if (!involvesSecret(change)) return { key, before, after };
  return {
    ...change,
    before: before === null ? null : SECRET_MASK,
    after: isSecret || after === before ? SECRET_MASK : after,
  };
}

export function sealChanges(changes: ContextChange[], vault: Vault): SealedChanges {
  const secret = changes.filter(involvesSecret);
  return { changes: changes.map(masked), secrets: secret.length > 0 ? vault.seal(JSON.stringify(secret)) : null };
}

export function openChanges({ changes, secrets }: SealedChanges, vault: Vault): ContextChange[] {
  const opened = secrets === null ? [] : (JSON.parse(vault.open(secrets)) as ContextChange[]);
  const byKey = new Map(opened.map((change) => [change.key, change]));
  return changes.map((change) => byKey.get(change.key) ?? { wasSecret: false, isSecret: false, ...change });
}

export function sealSnapshot({ values, secretKeys }: Values, vault: Vault): string {
  return vault.seal(JSON.stringify([[...values], [...secretKeys]]));
}

export function openSnapshot(sealed: string, vault: Vault): Values {
  const [entries, secretKeys] = JSON.parse(vault.open(sealed)) as [[string, string][], string[]];
  return { values: new Map(entries), secretKeys: new Set(secretKeys) };
}

/** What turns one state of a context into another, in value or in secrecy. */
export function changesBetweenValues(before: Values, after: Values): ContextChange[] {
  const turned = [...after.values.keys()].filter((key) => before.secretKeys.has(key) !== after.secretKeys.has(key));
  const keys = new Set([...diffKeys(before.values, after.values).map(({ key }) => key), ...turned]);
  return [...keys].sort().map((key) => ({
    key,
    before: before.values.get(key) ?? null,
    after: after.values.get(key) ?? null,
    wasSecret: before.secretKeys.has(key),
    isSecret: after.secretKeys.has(key),
  }));
}
