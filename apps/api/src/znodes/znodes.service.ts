import { Injectable } from '@nestjs/common';
import { childPath } from '@quorate/client';
import type { Znode, ZnodeAccess, ZnodeChild, ZnodeChildQuery, ZnodeFindings, ZnodeSearch } from '@quorate/contract';
import { pageOf, type Page } from '../http/paging';
import { aclOf, Acls, CHANGE, worldPermissions } from '../platform/acls';
import { ignoring } from '../platform/private-nodes';
import { AclEntries } from './acl-entries';
import { accessAt } from './effective-access';
import { TreeReader } from './tree-reader';
import { dataOf, isPrivate, permissionNames, statOf, whyReadOnly } from './znode-shapes';

const MAX_REPORTED = 1000;

type Finding = ZnodeFindings['znodes'][number];

/** Shows the tree as the platform's identity sees it, but never what the private roots hold. */
@Injectable()
export class ZnodesService {
  constructor(
    private readonly reader: TreeReader,
    private readonly acls: Acls,
    private readonly entries: AclEntries,
  ) {}

  get(path: string): Promise<Znode> {
    return this.reader.at(path, async (client) => {
      const [node, guard] = await Promise.all([
        isPrivate(path) ? undefined : client.getData(path).catch(ignoring('NoAuth')),
        client.getAcl(path).catch(ignoring('NoAuth')),
      ]);
      const stat = node?.stat ?? guard?.stat;
      const reason = isPrivate(path) ? 'The data of private znodes is never shown.' : 'Its ACL shuts the platform out.';
      return {
        id: path,
        path,
        type: stat ? (stat.ephemeralOwner === 0n ? 'persistent' : 'ephemeral') : null,
        readOnly: whyReadOnly(path),
        data: node ? dataOf(node.data) : null,
        withheld: node ? null : reason,
        stat: stat ? statOf(stat) : null,
        acl: guard?.acl.map((entry) => this.entries.shown(entry)) ?? null,
      };
    });
  }

  listChildren({ path, ...query }: ZnodeChildQuery): Promise<Page<ZnodeChild>> {
    return this.reader.at(path, async (client) => {
      const children = (await client.getChildren(path)).map((name) => ({ id: name, name }));
      const { items, total } = pageOf(children, query, ({ name }) => [name]);
      const describe = async ({ name }: { name: string }): Promise<ZnodeChild> => {
        const child = childPath(path, name);
        const stat = await client.exists(child).catch(ignoring('NoAuth'));
        return { id: child, path: child, name, stat: stat ? statOf(stat) : null };
      };
      return { items: await Promise.all(items.map(describe)), total };
    });
  }

  async search({ path, q, limit }: ZnodeSearch): Promise<ZnodeFindings> {
    const wanted = q.toLowerCase();
    const { found, ...result } = await this.reader.collect<Finding>(path, limit, (matches) => ({
      choose(parent, names) {
        for (const name of names.sort()) {
          const child = childPath(parent, name);
          if ((q.includes('/') ? child : name).toLowerCase().includes(wanted)) matches.push({ id: child, path: child });
        }
        return names;
      },
    }));
    return { znodes: found, ...result };
  }

  /** Leaves out the roots that the path policy guards, where an open ACL lets nobody in. */
  async worldWritable(root: string): Promise<ZnodeFindings> {
    const { found, ...result } = await this.reader.collect<Finding>(root, MAX_REPORTED, (open, client) => ({
      enter: async (path) => {
        if (this.acls.isGoverned(path)) return false;
        const perms = worldPermissions(await aclOf(client, path));
        if (perms & CHANGE) open.push({ id: path, path, permissions: permissionNames(perms) });
        return true;
      },
      choose: (_path, names) => names.sort(),
    }));
    return { znodes: found, ...result };
  }

  access(path: string): Promise<ZnodeAccess> {
    return this.reader.at(path, async (client) => accessAt(this.acls, path, await aclOf(client, path)));
  }
}
