import { SECRET_MASK, type DraftChange, type DraftEdit } from '@quorate/contract';
import type { ConfigLayer, KeyEdit } from '@quorate/sdk';
import { maskedValue } from '../config/config.service';
import { unmasked } from '../config/unmask';

/** A value that is the mask leaves the secret as it is, and changes only its secrecy. */
export interface StoredEdit extends KeyEdit {
  /** What was published when its author made it, or last resolved a conflict over it. */
  readonly seen: string | null;
  readonly seenSecret: boolean;
}

/** The draft after a change that its author made while looking at `viewed`. */
export function changeDraft(edits: StoredEdit[], change: DraftChange, viewed: ConfigLayer): StoredEdit[] {
  const byKey = new Map(edits.map((edit) => [edit.key, edit]));
  const baseOf = (key: string): Pick<StoredEdit, 'seen' | 'seenSecret'> => ({
    seen: viewed.values.get(key) ?? null,
    seenSecret: viewed.secretKeys.has(key),
  });
  for (const key of change.discard ?? []) byKey.delete(key);
  for (const { key, value, secret } of change.edits ?? []) {
    const earlier = byKey.get(key);
    const isMask = value?.trim() === SECRET_MASK;
    const keepsEarlier = isMask && typeof earlier?.value === 'string' && isSecret(earlier, viewed);
    if (isMask && !keepsEarlier) unmasked({ key, value }, viewed);
    const newValue = keepsEarlier ? earlier.value : isMask ? SECRET_MASK : value;
    byKey.set(key, { ...baseOf(key), ...earlier, key, value: newValue, secret: secret ?? earlier?.secret });
  }
  for (const key of change.resolve ?? []) {
    const edit = byKey.get(key);
    if (edit) byKey.set(key, { ...edit, ...baseOf(key), secret: isSecret(edit, viewed) || edit.secret });
  }
  return [...byKey.values()].sort((first, second) => (first.key < second.key ? -1 : 1));
}

/** Without those that ask for what is published already. */
export function openEdits(edits: StoredEdit[], published: ConfigLayer): StoredEdit[] {
  return edits.filter((edit) => {
    const keepsValue = edit.value === SECRET_MASK || edit.value === (published.values.get(edit.key) ?? null);
    return !keepsValue || isSecret(edit, published) !== published.secretKeys.has(edit.key);
  });
}

export function isInConflict({ key, seen, seenSecret }: StoredEdit, { values, secretKeys }: ConfigLayer): boolean {
  return seen !== (values.get(key) ?? null) || seenSecret !== secretKeys.has(key);
}

export function describeEdit(edit: StoredEdit, published: ConfigLayer): DraftEdit {
  const { key, value, seen, seenSecret } = edit;
  const secret = isSecret(edit, published);
  return {
    key,
    value: secret ? SECRET_MASK : value,
    secret,
    seen: seen !== null && (seenSecret || published.secretKeys.has(key)) ? SECRET_MASK : seen,
    theirs: maskedValue(published, key),
    conflict: isInConflict(edit, published),
  };
}

/** What was typed for a secret stays one, even if someone has removed the key or laid it open since. */
export function isSecret({ key, value, secret, seenSecret }: StoredEdit, { secretKeys }: ConfigLayer): boolean {
  return value !== null && (secret ?? (seenSecret || secretKeys.has(key)));
}
