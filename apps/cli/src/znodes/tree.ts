import { childPath, type Client, hasCode } from '@quorate/client';
import { ExitCode, note, print } from '../outcome';
import { counted, safeLine } from '../terminal';
import { type ConnectionFlags, inSession, withoutLastSlash } from './session';

const REQUESTS_AT_ONCE = 2000;

interface Branch {
  path: string;
  /** Absent below the depth that was asked for, and where the ACL hides them. */
  children?: Branch[];
  denied?: true;
}

async function expand(client: Client, branch: Branch): Promise<void> {
  const names = await client.getChildren(branch.path);
  branch.children = names.sort().map((name) => ({ path: childPath(branch.path, name) }));
}

/** Returns the number of znodes whose children are hidden. */
async function expandBelow(client: Client, top: Branch, depth: number): Promise<number> {
  let denied = 0;
  const tolerate = (branch: Branch, error: unknown): void => {
    if (!hasCode(error, 'NoAuth', 'NoNode')) throw error;
    if (error.code === 'NoAuth') [branch.denied, denied] = [true, denied + 1];
  };
  for (let level = top.children ?? []; --depth > 0 && level.length > 0;) {
    for (let start = 0; start < level.length; start += REQUESTS_AT_ONCE) {
      const slice = level.slice(start, start + REQUESTS_AT_ONCE);
      await Promise.all(slice.map((branch) => expand(client, branch).catch((error) => tolerate(branch, error))));
    }
    level = level.flatMap(({ children }) => children ?? []);
  }
  return denied;
}

function draw({ children = [] }: Branch, indent: string, lines: string[]): string[] {
  for (const child of children) {
    const isLast = child === children.at(-1);
    const name = safeLine(child.path.slice(child.path.lastIndexOf('/') + 1));
    lines.push(`${indent}${isLast ? '└──' : '├──'} ${name}${child.denied ? '  [not allowed]' : ''}`);
    draw(child, indent + (isLast ? '    ' : '│   '), lines);
  }
  return lines;
}

export function showTree(path: string, flags: ConnectionFlags & { depth?: number }): Promise<void> {
  return inSession(flags, async (client) => {
    const top: Branch = { path: withoutLastSlash(path) };
    await expand(client, top);
    const denied = await expandBelow(client, top, flags.depth ?? Infinity);
    print(flags, top, draw(top, '', [safeLine(top.path)]));
    if (denied === 0) return;
    note(`The ACLs of ${counted(denied, 'znode')} hide what is below. Add --credential to see it.`);
    process.exitCode = ExitCode.Denied;
  });
}
