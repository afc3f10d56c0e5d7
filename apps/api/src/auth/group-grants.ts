import { Grant, Role } from '@quorate/contract';

const ENTRY = /^(?:"(.+)"|([^"]+))=(\w+)(?::([^,]+)(?:,(.+))?)?$/;
const RUN_TOGETHER = new RegExp(`=(${Role.options.join('|')})[,;:]`);

/** Reads entries such as `ops=admin devs=editor:orders,dev "QA team"=viewer:*,test`. A group may have several. */
export function parseGroupGrants(text: string): Record<string, Grant[]> {
  const groups = new Map<string, Grant[]>();
  for (const entry of text.match(/(?:"[^"]*"|\S)+/g) ?? []) {
    const [, quoted, plain, role, app = '*', profile = '*'] = ENTRY.exec(entry) ?? [];
    const grant = Grant.safeParse({ role, app: app === '*' ? null : app, profile: profile === '*' ? null : profile });
    // Entries that were parted by commas would read as one, for a group that nobody is in.
    if (!grant.success || RUN_TOGETHER.test(plain ?? '')) {
      throw new Error(
        `"${entry}" is not GROUP=ROLE, GROUP=ROLE:APP or GROUP=ROLE:APP,PROFILE. The roles are ` +
          `${Role.options.join(', ')}. Put spaces between entries, and quotes around a group that has one.`,
      );
    }
    const group = quoted ?? plain;
    groups.getOrInsert(group, []).push(grant.data);
  }
  return Object.fromEntries(groups);
}
