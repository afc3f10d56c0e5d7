import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { z } from 'zod';
import { ApiProblem, type FieldError } from './api-problem';

/**
 * Parses each parameter that declares a `schema`. Nest's own pipe would do, but it silently deletes the keys
 * `constructor` and `prototype` from the input, and both are good config keys.
 */
export class SchemaPipe implements PipeTransform {
  transform(value: unknown, { schema, type, data }: ArgumentMetadata): unknown {
    if (!schema) return value;
    const result = (schema as z.ZodType).safeParse(value, { error: sayRequired });
    if (result.success) return result.data;
    throw ApiProblem.invalid(result.error.issues.flatMap((issue) => fieldErrors(issue, data ?? type)));
  }
}

function sayRequired(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.input === undefined ? 'is required' : undefined;
}

function fieldErrors(issue: z.core.$ZodIssue, parameter: string): FieldError[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ field: [...issue.path, key].join('.'), message: 'is not a known field' }));
  }
  return [{ field: issue.path.join('.') || parameter, message: issue.message }];
}
