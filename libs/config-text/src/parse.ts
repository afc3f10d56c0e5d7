import { type Format, formatOf } from './format';
import { readEnv, writeEnv } from './formats/env';
import { readJson, writeJson } from './formats/json';
import { readProperties, writeProperties } from './formats/properties';
import { readToml, writeToml } from './formats/toml';
import { readYaml, writeYaml } from './formats/yaml';
import type { Pair } from './nesting';
import { type ConfigDocument, documentsByProfile } from './profiles';
import { ConfigTextError, type Problem, Source } from './source';

export interface ParseOptions {
  /** Default: what the file's name stands for. */
  readonly format?: Format;
  /** For messages. */
  readonly file?: string;
}

export interface ParsedConfig {
  /** At least one, and at most one for each profile. */
  readonly documents: ConfigDocument[];
  /** Whether it holds nothing at all, as a failed export leaves it. */
  readonly isBlank: boolean;
  readonly warnings: Problem[];
}

const CODECS: Record<Format, { read(source: Source): void; write(pairs: readonly Pair[]): string }> = {
  yaml: { read: readYaml, write: writeYaml },
  json: { read: readJson, write: writeJson },
  properties: { read: readProperties, write: writeProperties },
  toml: { read: readToml, write: writeToml },
  env: { read: readEnv, write: writeEnv },
};

function read(content: string | Uint8Array, { file, format }: ParseOptions): Source {
  const known = format ?? formatOf(file ?? '');
  if (known === null) {
    throw new ConfigTextError('The name must end in .yaml, .yml, .json, .properties, .toml or .env', file);
  }
  const source = new Source(content, file ?? null);
  CODECS[known].read(source);
  return source;
}

/** Reads a file for import, by Spring profile. Throws a {@link ConfigTextError}. */
export function parseConfig(content: string | Uint8Array, options: ParseOptions): ParsedConfig {
  const source = read(content, options);
  if (source.isBlank) source.warn(0, 'The file is empty');
  return { documents: documentsByProfile(source), isBlank: source.isBlank, warnings: source.warnings };
}

/** Reads the text of one context, as an editor holds it: one document, in which no key is special. */
export function parseKeys(
  content: string | Uint8Array,
  options: ParseOptions,
): { values: Map<string, string>; warnings: Problem[] } {
  const source = read(content, options);
  const [entries, second = []] = source.documents;
  for (const [, { at }] of second) source.fail(at, 'A second document starts here. Import the file to keep both');
  return { values: new Map(Array.from(entries, ([key, { value }]) => [key, value])), warnings: source.warnings };
}

const inNaturalOrder = new Intl.Collator('en', { numeric: true });

/** Sorted by key. Reading the text gives the same keys and values. */
export function stringifyConfig(values: Iterable<Pair>, format: Format): string {
  const pairs = [...values].sort(
    ([first], [second]) => inNaturalOrder.compare(first, second) || (first < second ? -1 : 1),
  );
  return CODECS[format].write(pairs);
}
