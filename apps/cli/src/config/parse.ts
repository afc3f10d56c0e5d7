import { type ConfigDocument, type Format, formatOf, parseConfig } from '@quorate/config-text';
import { ExitCode, Failure, note, type OutputFlags, print, reporting } from '../outcome';
import { safeLine } from '../terminal';
import { nameOf, readBytes } from './input';

export interface ParseFlags extends OutputFlags {
  format?: Format;
  profile?: string;
}

export function parse(path: string, flags: ParseFlags): Promise<void> {
  return reporting(flags, async () => {
    const [content, format] = [await readBytes(path), flags.format ?? formatOf(path)];
    if (format === null) throw new Error(`The name of ${nameOf(path)} does not tell its format. Give --format.`);
    const { documents, warnings } = parseConfig(content, { file: nameOf(path), format });
    for (const { message } of warnings) note(message);
    const values = Object.fromEntries(choose(documents, flags.profile));
    print(flags, values, JSON.stringify(values, null, 2).split('\n').map(safeLine));
  });
}

/** One object can hold the keys of only one context, so the others are named. */
function choose(documents: readonly ConfigDocument[], wanted: string | undefined): Map<string, string> {
  const profiles = documents.flatMap(({ profile }) => profile ?? []);
  const valuesOf = (name: string | null): Map<string, string> | undefined =>
    documents.find(({ profile }) => profile === name)?.values;
  if (wanted !== undefined) {
    const values = valuesOf(wanted);
    if (values !== undefined) return values;
    const others = profiles.length === 0 ? 'no profile' : profiles.join(', ');
    throw new Failure(ExitCode.Missing, 'not-found', `The file has no document for ${wanted}. It names ${others}.`);
  }
  if (documents.length === 1) {
    if (profiles.length === 1) note(`Import sends these keys to the profile ${profiles[0]}.`);
    return documents[0].values;
  }
  const common = valuesOf(null);
  if (common === undefined) throw new Error(`The file is for the profiles ${profiles.join(', ')}. Give --profile.`);
  note(`These are the keys for all profiles. The file has more for ${profiles.join(', ')}: see them with --profile.`);
  return common;
}
