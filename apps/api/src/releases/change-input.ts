import {
  ChangeSetRequest,
  ContextChangeRequest,
  ImportRequest,
  MAX_CHANGE_SET_CONTEXTS,
  ReleaseRequest,
} from '@quorate/contract';
import { keyProblem } from '@quorate/sdk';
import { z } from 'zod';
import { ContextName, newKeyProblem } from '../config/config-input';

// The contract's schemas, and the rules that only the layout of the tree knows.

const ALTERNATIVES = ['draft', 'restore', 'copy', 'delete'] as const;

/** zod would drop this key without a word. */
function refuseProtoKey(record: unknown, context: z.RefinementCtx): unknown {
  if (record instanceof Object && Object.hasOwn(record, '__proto__')) context.addIssue('cannot hold the key __proto__');
  return record;
}

const { set, secret, copy } = ContextChangeRequest.shape;
const strictFields = {
  set: z.preprocess(refuseProtoKey, set.unwrap()).optional(),
  secret: z.preprocess(refuseProtoKey, secret.unwrap()).optional(),
  copy: copy.unwrap().extend({ from: ContextName }).optional(),
};

function checkChange(request: ContextChangeRequest, context: z.RefinementCtx): void {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const { set = {}, remove = [] } = request;
  for (const key of Object.keys(set)) {
    const problem = newKeyProblem(key);
    if (problem !== null) refuse(key ? ['set', key] : ['set'], `has no valid key: ${problem}`);
  }
  remove.forEach((key, index) => {
    const problem = Object.hasOwn(set, key) ? 'it is also in "set"' : keyProblem(key);
    if (problem !== null) refuse(['remove', index], `cannot be removed: ${problem}`);
  });
  const given = (field: keyof ContextChangeRequest): boolean => request[field] !== undefined;
  const sources = [...(['set', 'remove', 'secret'] as const).filter(given).slice(0, 1), ...ALTERNATIVES.filter(given)];
  if (sources.length > 1) refuse([sources[1]], `cannot go with "${sources[0]}"`);
}

export const ValidRelease = ReleaseRequest.extend(strictFields)
  .superRefine(checkChange)
  .meta({ example: { baseRevision: 0, set: { 'db.pool.size': '10' }, comment: 'First release' } });

const ValidChange = ContextChangeRequest.extend({ ...strictFields, context: ContextName }).superRefine(checkChange);

export const ValidChangeSet = ChangeSetRequest.extend({
  releases: z.array(ValidChange).min(1).max(MAX_CHANGE_SET_CONTEXTS),
}).superRefine(({ releases, canary }, context) => {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  releases.forEach((release, index) => {
    const isRepeat = releases.findIndex((other) => other.context === release.context) < index;
    if (isRepeat) refuse(['releases', index, 'context'], 'is in the change set twice');
  });
  if (canary && releases.length > 1) refuse(['canary'], 'is for one context at a time');
  if (canary && releases.some((release) => release.delete || release.protected !== undefined)) {
    refuse(['canary'], 'can only change keys');
  }
});

export const ValidImport = ImportRequest.extend({ context: ContextName.optional() }).superRefine((request, context) => {
  if (request.context !== undefined && request.files.length > 1) {
    context.addIssue({ code: 'custom', path: ['context'], message: 'takes one file' });
  }
});
export type ValidImport = z.infer<typeof ValidImport>;
