import { childPath } from '@quorate/protocol';
import type { Client } from '../client';
import { ClientError } from '../errors';
import type { Data } from '../operations';
import { TreeCache } from '../tree-cache';
import { Presence, type PresenceOptions } from './presence';

/** The members of a group by id, each with its data. */
export type Members = ReadonlyMap<string, Buffer>;

/** Who is there: each member is an ephemeral child of the path, as with Curator's GroupMember. */
export class Group {
  constructor(
    private readonly client: Client,
    private readonly path: string,
    private readonly options: PresenceOptions = {},
  ) {}

  /** Stays a member through lost sessions, until the presence is removed. */
  async join(id: string, data: Data = ''): Promise<Presence> {
    if (id.includes('/')) throw new ClientError('BadArguments', `The member id "${id}" cannot hold "/"`);
    const presence = new Presence(this.client, childPath(this.path, id), data, this.options);
    await presence.start();
    return presence;
  }

  /** Calls the listener with the members now, and again after each change. */
  watch(listener: (members: Members) => void): Promise<{ close(): void }> {
    const report = (_: unknown, cache: TreeCache): void => {
      const members = new Map<string, Buffer>();
      for (const id of cache.children(this.path)) {
        const node = cache.nodes.get(childPath(this.path, id));
        if (node !== undefined) members.set(id, node.data);
      }
      listener(members);
    };
    return TreeCache.open(this.client, this.path, { depth: 1, onChange: report });
  }
}
