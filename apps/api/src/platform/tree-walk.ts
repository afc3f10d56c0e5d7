import { childPath, hasCode, type Client } from '@quorate/client';

/** Keeps the API's other requests from queueing behind a whole level of the tree. */
const BATCH_NODES = 250;

export interface Walker {
  /** Called before a znode's children are listed. False leaves them out. */
  enter?(path: string): boolean | Promise<boolean>;
  /** Gives those of the children to go on with. By default, all. */
  choose?(path: string, names: string[]): string[] | Promise<string[]>;
  /** Asked between batches. */
  isEnough?(visited: number): boolean;
}

export interface WalkResult {
  complete: boolean;
  /** How many znodes the ACLs kept it out of. */
  unreadable: number;
}

/** Visits a subtree, shallow znodes first. Those that vanish meanwhile are passed over. */
export async function walkTree(client: Client, root: string, walker: Walker): Promise<WalkResult> {
  let [visited, unreadable] = [0, 0];
  const visit = async (path: string): Promise<string[]> => {
    try {
      if (walker.enter && !(await walker.enter(path))) return [];
      const names = await client.getChildren(path);
      return ((await walker.choose?.(path, names)) ?? names).map((name) => childPath(path, name));
    } catch (error) {
      if (hasCode(error, 'NoAuth')) unreadable++;
      else if (!hasCode(error, 'NoNode')) throw error;
      return [];
    }
  };
  for (let level = [root]; level.length > 0;) {
    const below: string[][] = [];
    for (let start = 0; start < level.length; start += BATCH_NODES) {
      if (walker.isEnough?.(visited)) return { complete: false, unreadable };
      const batch = level.slice(start, start + BATCH_NODES);
      below.push(...(await Promise.all(batch.map(visit))));
      visited += batch.length;
    }
    level = below.flat();
  }
  return { complete: true, unreadable };
}
