import { Injectable } from '@nestjs/common';
import { hasCode, type Client } from '@quorate/client';
import { ApiProblem, shorten } from '../http/api-problem';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';
import { walkTree, type Walker, type WalkResult } from '../platform/tree-walk';
import { assertPath, noSuchZnode } from './znode-shapes';

const MAX_VISITED = 250_000;
const MAX_WALK_MS = 10_000;

/** Reads at a path that a caller gave, after every change that was acknowledged before now. */
@Injectable()
export class TreeReader {
  constructor(private readonly link: EnsembleLink) {}

  async at<Result>(path: string, read: (client: Client) => Promise<Result>): Promise<Result> {
    assertPath(path);
    const { client } = this.link;
    try {
      return await this.link.run(() => client.sync().then(() => read(client)));
    } catch (error) {
      if (hasCode(error, 'NoNode')) throw noSuchZnode(error.path ?? path);
      if (!hasCode(error, 'NoAuth')) throw error;
      throw new ApiProblem('forbidden', `The ACL of ${shorten(error.path ?? path)} shuts the platform out.`);
    }
  }

  /** Within limits of size and time. The walker fills `found`, and the walk ends once that holds more than `limit`. */
  collect<Item>(
    path: string,
    limit: number,
    walkerOf: (found: Item[], client: Client) => Walker,
  ): Promise<WalkResult & { found: Item[] }> {
    return this.at(path, async (client) => {
      if ((await client.exists(path).catch(ignoring('NoAuth'))) === null) throw noSuchZnode(path);
      const found: Item[] = [];
      const deadline = performance.now() + MAX_WALK_MS;
      const { complete, unreadable } = await walkTree(client, path, {
        ...walkerOf(found, client),
        isEnough: (visited) => found.length > limit || visited >= MAX_VISITED || performance.now() > deadline,
      });
      return { found: found.slice(0, limit), complete: complete && found.length <= limit, unreadable };
    });
  }
}
