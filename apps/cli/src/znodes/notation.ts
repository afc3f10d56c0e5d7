import { type Acl, hex, Permission, type Stat } from '@quorate/client';

/** In zkCli.sh's order. */
const LETTERS = Object.entries({
  c: Permission.Create,
  d: Permission.Delete,
  r: Permission.Read,
  w: Permission.Write,
  a: Permission.Admin,
});
const ENTRY = /^([\w.-]+):(.*):([cdrwa]*)$/s;
/** Only a comma after permissions parts two entries, because an x509 name has commas of its own. */
const SEPARATOR = /(?<=:[cdrwa]*)\s*,\s*(?=[\w.-]+:)/;
/** In base64, of SHA-1 or of a 256-bit hash. */
const DIGEST_ID = /^[^:]*:([\w+/]{27}|[\w+/]{43})=$/;

export function permissionLetters({ perms }: Acl): string {
  return LETTERS.map(([letter, bit]) => (perms & bit ? letter : '')).join('');
}

export function parseAcl(lists: readonly string[]): Acl[] {
  return lists
    .flatMap((list) => list.trim().split(SEPARATOR))
    .map((entry, index) => {
      const [, scheme, id, letters] = ENTRY.exec(entry) ?? [];
      // The entry is not quoted, since it may hold a password.
      const invalid = (cure: string): Error => new Error(`Entry ${index + 1} of the ACL is invalid. ${cure}`);
      if (scheme === undefined) throw invalid('Write it as scheme:id:cdrwa, such as world:anyone:r.');
      // A server would take a password for a hash, publish it, and let nobody in.
      if (scheme === 'digest' && !DIGEST_ID.test(id)) {
        throw invalid('digest takes user:hash, not a password. Give auth::cdrwa, with --credential user:password.');
      }
      return {
        scheme,
        id,
        perms: LETTERS.reduce((sum, [letter, bit]) => sum + (letters.includes(letter) ? bit : 0), 0),
      };
    });
}

/** Zxids and session ids in hex, as ZooKeeper prints them: a JSON number could not hold them all. */
export function describeStat(stat: Stat): Record<keyof Stat, string | number> {
  return {
    ...stat,
    czxid: hex(stat.czxid),
    mzxid: hex(stat.mzxid),
    pzxid: hex(stat.pzxid),
    ctime: new Date(stat.ctime).toISOString(),
    mtime: new Date(stat.mtime).toISOString(),
    ephemeralOwner: hex(stat.ephemeralOwner),
  };
}
