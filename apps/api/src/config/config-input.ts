import { ReleaseRequest } from '@quorate/contract';
import { contextProblem, keyProblem } from '@quorate/sdk';
import { z } from 'zod';

const MAX_CONTEXT_LENGTH = 255;
const MAX_KEY_LENGTH = 1000;
const MAX_REVISION = 2 ** 31 - 1;

export const ContextName = z
  .string()
  .max(MAX_CONTEXT_LENGTH, `is longer than ${MAX_CONTEXT_LENGTH} characters`)
  .superRefine((name, context) => {
    const problem = contextProblem(name);
    if (problem !== null) context.addIssue(`must be <app> or <app>,<profile>, but ${problem}`);
  });

export const Revision = z.coerce.number().int().min(1).max(MAX_REVISION);

/** zod would drop this key without a word. */
function refuseProtoKey(set: unknown, context: z.RefinementCtx): unknown {
  if (set instanceof Object && Object.hasOwn(set, '__proto__')) context.addIssue('cannot hold the key __proto__');
  return set;
}

/** The contract's schema, and the rules that only the layout of the tree knows. */
export const ValidRelease = ReleaseRequest.extend({
  set: z.preprocess(refuseProtoKey, ReleaseRequest.shape.set.unwrap()).optional(),
})
  .superRefine(({ set = {}, remove = [] }, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    for (const key of Object.keys(set)) {
      const problem = key.length > MAX_KEY_LENGTH ? `it is longer than ${MAX_KEY_LENGTH} characters` : keyProblem(key);
      if (problem !== null) refuse(key ? ['set', key] : ['set'], `has no valid key: ${problem}`);
    }
    remove.forEach((key, index) => {
      const problem = Object.hasOwn(set, key) ? 'it is also in "set"' : keyProblem(key);
      if (problem !== null) refuse(['remove', index], `cannot be removed: ${problem}`);
    });
  })
  .meta({ example: { baseRevision: 0, set: { 'db.pool.size': '10' }, comment: 'First release' } });
