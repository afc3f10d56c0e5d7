import { SECRET_MASK } from '@quorate/contract';
import type { ConfigLayer, KeyEdit } from '@quorate/sdk';
import { ApiProblem } from '../http/api-problem';

/** A mask that comes back stands for the secret that it hid, and is never saved as a value. */
export function unmasked(edit: KeyEdit, { context, values, secretKeys }: ConfigLayer): KeyEdit {
  if (edit.value?.trim() !== SECRET_MASK) return edit;
  if (secretKeys.has(edit.key)) return { ...edit, value: values.get(edit.key)! };
  const message = `is the mask of a secret, but ${context} has no such secret. Give its real value, or leave it out`;
  throw ApiProblem.invalid([{ field: edit.key, message }]);
}
