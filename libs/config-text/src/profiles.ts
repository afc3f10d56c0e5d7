import type { Entries, Source } from './source';

/** What a file holds for one profile. */
export interface ConfigDocument {
  /** Null for the keys that hold whatever the profile. */
  readonly profile: string | null;
  readonly values: Map<string, string>;
}

const ON_PROFILE = /^spring\.config\.activate\.on-?profile(\[\d+\])?$/i;
/** Spring Boot's spelling before 2.4. In a file of one document it is an ordinary key. */
const PROFILES = /^spring\.profiles(\[\d+\])?$/;
const CONDITION = /^spring\.config\.activate\./;

/** The list that a key is an item of, or else the key. */
const listOf = (key: string): string => key.replace(/\[\d+\].*/s, '');

/** One document for each profile. As in Spring, a later document overrides an earlier one, and replaces its lists. */
export function documentsByProfile(source: Source): ConfigDocument[] {
  const documents = source.documents.filter(({ size }) => size > 0);
  const byProfile = new Map<string | null, Map<string, Map<string, string>>>();
  for (const entries of documents) {
    takeProfiles(source, entries, documents.length > 1).forEach((profile, index) => {
      const lists = byProfile.get(profile) ?? new Map<string, Map<string, string>>();
      byProfile.set(profile, lists);
      const own = new Map<string, Map<string, string>>();
      for (const [key, { value, at }] of entries) {
        if (index > 0) source.count(key, value, at);
        const list = listOf(key);
        if (lists.has(list) && !own.has(list)) source.warn(at, `${list} overrides that of an earlier document`);
        own.set(list, (own.get(list) ?? new Map<string, string>()).set(key, value));
      }
      for (const [list, items] of own) lists.set(list, items);
    });
  }
  if (byProfile.size === 0) return [{ profile: null, values: new Map() }];
  return Array.from(byProfile, ([profile, lists]) => ({
    profile,
    values: new Map([...lists.values()].flatMap((items) => [...items])),
  }));
}

/** Removes the keys that say whom a document is for. */
function takeProfiles(source: Source, entries: Entries, isOneOfSeveral: boolean): (string | null)[] {
  const profiles = new Set<string>();
  for (const [key, { value, at }] of entries) {
    if (ON_PROFILE.test(key) || (isOneOfSeveral && PROFILES.test(key))) {
      for (const name of value.split(/[,|]/).map((part) => part.trim())) {
        if (!/^[^\s!&()/]+$/.test(name)) source.fail(at, `${key} must name profiles, without "!", "&" or brackets`);
        profiles.add(name);
      }
      entries.delete(key);
    } else if (isOneOfSeveral && CONDITION.test(key)) {
      source.fail(at, `A document can depend on a profile, but not on ${key}`);
    }
  }
  return profiles.size === 0 ? [null] : [...profiles];
}
