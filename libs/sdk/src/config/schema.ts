import { type ConfigLayer, mergeLayers } from '../layout/layers';
import { nestLayers } from '../layout/nesting';
import { asError } from '../listeners';
import { ConfigSnapshot, SECRET_ADVICE } from './config-snapshot';

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Result<Typed> = { readonly value: Typed; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** A Standard Schema, such as one of Zod, Valibot or ArkType. It is spelled out here so that users need no package. */
export interface ConfigSchema<Typed = unknown> {
  readonly '~standard': { readonly validate: (value: unknown) => Result<Typed> | Promise<Result<Typed>> };
}

export type Verdict<Typed> =
  | { readonly snapshot: ConfigSnapshot<Typed>; readonly reason?: undefined }
  | { readonly snapshot?: undefined; readonly reason: string };

const MAX_ISSUES = 5;

export function checkSchema(schema: ConfigSchema | undefined): void {
  if (schema === undefined || typeof schema?.['~standard']?.validate === 'function') return;
  throw new TypeError('Invalid schema: it must be a Standard Schema, such as one of Zod, Valibot or ArkType');
}

/** The snapshot of these layers, or why the schema refuses them. */
export async function judge<Typed>(
  layers: readonly ConfigLayer[],
  schema: ConfigSchema<Typed> | undefined,
): Promise<Verdict<Typed>> {
  if (schema === undefined) return { snapshot: new ConfigSnapshot(layers, undefined as Typed) };
  let result: Result<Typed>;
  try {
    result = await schema['~standard'].validate(nestLayers(layers));
  } catch (thrown) {
    result = { issues: [{ message: `The schema threw: ${asError(thrown).message}` }] };
  }
  if (result.issues === undefined) return { snapshot: new ConfigSnapshot(layers, result.value) };
  return { reason: explain(result.issues, layers) };
}

/**
 * A schema's message may quote any part of what it was looking at, in any form. So it is dropped where that includes a
 * secret. Other messages could only get at one through a check across keys, and are searched for it.
 */
function explain(issues: readonly Issue[], layers: readonly ConfigLayer[]): string {
  const secrets = [...mergeLayers(layers)].filter(([, { secret }]) => secret);
  const withheld = secrets.filter(([, { value }]) => value === null).map(([key]) => key);
  const readable = secrets.flatMap(([key, { value }]) => (value === null ? [] : [{ key, value: value.trim() }]));
  const spellings = readable.flatMap(({ value }) => (value === '' ? [] : [value, JSON.stringify(value).slice(1, -1)]));
  const reasons = issues.slice(0, MAX_ISSUES).map(({ message, path = [] }) => {
    const key = keyOf(path);
    const lacking = withheld.find((name) => isWithin(key, name) || (key !== '' && isWithin(name, key)));
    if (lacking !== undefined) return `${lacking}: it is a secret that this process may not read. ${SECRET_ADVICE}`;
    const secret = readable.find((other) => isWithin(key, other.key));
    if (secret !== undefined) return `${secret.key}: its secret value is not valid`;
    const mayTell =
      !readable.some((other) => isWithin(other.key, key)) && !spellings.some((text) => message.includes(text));
    return `${key || 'The config'}: ${mayTell ? message : 'it is not valid, and the message could show a secret'}`;
  });
  return reasons.join('; ') + (issues.length > MAX_ISSUES ? `; and ${issues.length - MAX_ISSUES} more` : '');
}

function keyOf(path: NonNullable<Issue['path']>): string {
  const names = Array.from(path, (segment) => (typeof segment === 'object' ? segment.key : segment));
  return names
    .map((name, index) => (typeof name === 'number' ? `[${name}]` : `${index > 0 ? '.' : ''}${String(name)}`))
    .join('');
}

/** Some libraries give a list's index as text. */
function isWithin(key: string, ancestor: string): boolean {
  const dotted = (name: string): string => `${name.replace(/\[(\d+)\]/g, '.$1')}.`;
  return ancestor === '' || dotted(key).startsWith(dotted(ancestor));
}
