import { Param } from '@nestjs/common';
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

/** The path parameter `context`. */
export const Context = (): ParameterDecorator => Param('context', { schema: ContextName });

/** Why no value can be given to this key, or null if one can. */
export function newKeyProblem(key: string): string | null {
  return key.length > MAX_KEY_LENGTH ? `it is longer than ${MAX_KEY_LENGTH} characters` : keyProblem(key);
}
