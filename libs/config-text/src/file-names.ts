import { baseName } from './format';
import { parseConfig } from './parse';
import { ConfigTextError, type Problem } from './source';

/** The names that exist already, or that the user has given. They settle what a dash in a file's name means. */
export interface KnownNames {
  readonly apps?: Iterable<string>;
  readonly profiles?: Iterable<string>;
}

export interface ConfigFile {
  readonly file: string;
  readonly content: string | Uint8Array;
}

export interface ParsedFiles {
  /** By `<app>` or `<app>,<profile>`. */
  readonly contexts: Map<string, { files: string[]; values: Map<string, string> }>;
  readonly warnings: Problem[];
}

interface Target {
  readonly app: string;
  readonly profile: string | null;
}

const USUAL_PROFILES = 'local dev development test testing qa uat stage staging preprod prod production'.split(' ');

/** Names that are typed and names from a Mac's disk differ in how they compose accents. */
const stemOf = (file: string): string =>
  baseName(file)
    .replace(/\.[^.]*$/, '')
    .normalize();

/**
 * The app and profile of each Spring-style name, such as `orders-prod.yaml`. An app's name may hold dashes too, so a
 * name is split only after a known app or before a known profile. `orders,eu.yaml` leaves no doubt.
 */
export function contextsOfFiles(files: readonly string[], known: KnownNames = {}): Target[] {
  const apps = new Set(['application', ...(known.apps ?? [])]);
  const profiles = new Set([...USUAL_PROFILES, ...(known.profiles ?? [])]);
  const stems = files.map(stemOf);
  const given = new Set(apps);
  // The files themselves tell of apps, in whatever order they come.
  for (const splits of stems.map(splitsOf)) {
    const [whole, ...shorter] = splits;
    if (given.has(whole.app)) continue;
    const beforeProfile = shorter.findLast(({ profile }) => profiles.has(profile ?? ''));
    const split = shorter.length === 0 ? whole : (beforeProfile ?? shorter.findLast(({ app }) => stems.includes(app)));
    if (split !== undefined) apps.add(split.app);
  }
  return stems.map((stem, index) => {
    if (stem === '' || stem === '.env') throw new ConfigTextError('The name must start with an app', files[index]);
    const target = splitsOf(stem).find(({ app }) => apps.has(app));
    if (target !== undefined) return target;
    const withComma = stem.replace(/-(?=[^-]*$)/, ',');
    const advice = `Rename it to "${stem}," for the app, or to "${withComma}" for the profile, before the extension`;
    throw new ConfigTextError(`"${stem}" may be an app, or an app and a profile. ${advice}`, files[index]);
  });
}

/** Every way to read a name, the longest app first. */
function splitsOf(stem: string): Target[] {
  const splitAt = (index: number): Target => ({ app: stem.slice(0, index), profile: stem.slice(index + 1) || null });
  if (stem.includes(',')) return [splitAt(stem.indexOf(','))];
  return [stem.length, ...Array.from(stem.matchAll(/(?<=.)-(?=.)/g), ({ index }) => index).reverse()].map(splitAt);
}

/** Reads a folder's files into contexts. Several may feed one context, as long as no two set the same key. */
export function parseFiles(files: readonly ConfigFile[], known?: KnownNames): ParsedFiles {
  const names = files.map(({ file }) => file);
  const targets = contextsOfFiles(names, known);
  const result: ParsedFiles = { contexts: new Map(), warnings: [] };
  files.forEach(({ file, content }, index) => {
    const { app, profile: named } = targets[index];
    const { documents, isBlank, warnings } = parseConfig(content, { file });
    if (isBlank) throw new ConfigTextError('The file is empty. If it is meant to be, put a comment or {} in it', file);
    result.warnings.push(...warnings);
    for (const { profile, values } of documents) {
      if (named !== null && profile !== null && profile !== named) {
        throw new ConfigTextError(`The file is for the profile ${named}, but has a document for ${profile}`, file);
      }
      const name = [app, profile ?? named].filter((part) => part !== null).join();
      const context = result.contexts.get(name) ?? { files: [], values: new Map<string, string>() };
      result.contexts.set(name, context);
      for (const [key, value] of values) {
        if (context.values.has(key)) {
          const others = context.files.join(' or ');
          throw new ConfigTextError(`Duplicate key ${JSON.stringify(key)}: ${others} sets it for ${name} too`, file);
        }
        context.values.set(key, value);
      }
      if (!context.files.includes(file)) context.files.push(file);
    }
  });
  return result;
}
