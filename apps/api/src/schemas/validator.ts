import type { ConfigTree } from '@quorate/sdk';
import { Ajv, type ErrorObject } from 'ajv';
import addFormats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';

export interface Violation {
  key: string;
  message: string;
  isMissingKey: boolean;
}

export type Validator = (config: ConfigTree) => Violation[];

/** Every value is text, so "10" must pass for a number. An unknown keyword is refused, since it would check nothing. */
const OPTIONS = {
  coerceTypes: true,
  allErrors: true,
  ownProperties: true,
  strictTypes: false,
  strictTuples: false,
  logger: false,
} as const;

/** Throws if it is no valid schema. Nothing is fetched for a `$ref`. */
export function compileSchema(schema: Record<string, unknown>): Validator {
  if (schema.$async) throw new Error('$async is not supported');
  const draft = String(schema.$schema);
  const Dialect = draft.includes('draft-07') ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  const validate = addFormats(new Dialect(OPTIONS)).compile(schema);
  return (config) => (validate(config) ? [] : validate.errors!.map((error) => violationOf(error, config)));
}

function violationOf({ instancePath, params, message = 'is not valid' }: ErrorObject, config: ConfigTree): Violation {
  const { missingProperty, additionalProperty, unevaluatedProperty, allowedValues } = params as Record<string, unknown>;
  const unexpected = additionalProperty ?? unevaluatedProperty;
  const steps = instancePath
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const child = missingProperty ?? unexpected;
  const key = keyAt(typeof child === 'string' ? [...steps, child] : steps, config);
  if (missingProperty !== undefined) return { key, message: 'is required', isMissingKey: true };
  const choices = Array.isArray(allowedValues) && `must be one of ${allowedValues.map(String).join(', ')}`;
  return { key, message: unexpected === undefined ? choices || message : 'is not in the schema', isMissingKey: false };
}

function keyAt(steps: string[], config: ConfigTree): string {
  let key = '';
  let branch: unknown = config;
  for (const step of steps) {
    key += Array.isArray(branch) ? `[${step}]` : key === '' ? step : `.${step}`;
    branch = (branch as Record<string, unknown> | undefined)?.[step];
  }
  return key;
}
