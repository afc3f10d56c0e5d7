import { Injectable } from '@nestjs/common';
import { childPath, hasCode, hex, pathProblem, Permission, type Acl, type Stat } from '@quorate/client';
import type { AclEntry, AclPermission, Znode, ZnodeChild, ZnodeChildQuery, ZnodeStat } from '@quorate/contract';
import { PLATFORM_ROOT, SECRETS_ROOT } from '@quorate/sdk';
import { isUtf8 } from 'node:buffer';
import { ApiProblem, shorten } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';

const PERMISSION_BITS: [AclPermission, Permission][] = [
  ['read', Permission.Read],
  ['write', Permission.Write],
  ['create', Permission.Create],
  ['delete', Permission.Delete],
  ['admin', Permission.Admin],
];

/** Shows the tree as the platform's identity sees it, but never what the private roots hold. */
@Injectable()
export class ZnodesService {
  constructor(private readonly link: EnsembleLink) {}

  get(path: string): Promise<Znode> {
    return this.reading(path, async () => {
      const { client } = this.link;
      const isPrivate = [PLATFORM_ROOT, SECRETS_ROOT].some((root) => `${path}/`.startsWith(`${root}/`));
      const [node, guard] = await Promise.all([
        isPrivate ? undefined : client.getData(path).catch(ignoring('NoAuth')),
        client.getAcl(path).catch(ignoring('NoAuth')),
      ]);
      const stat = node?.stat ?? guard?.stat;
      const reason = isPrivate ? 'The data of private znodes is never shown.' : 'Its ACL shuts the platform out.';
      return {
        id: path,
        path,
        type: stat ? (stat.ephemeralOwner === 0n ? 'persistent' : 'ephemeral') : null,
        readOnly: null,
        data: node ? dataOf(node.data) : null,
        withheld: node ? null : reason,
        stat: stat ? statOf(stat) : null,
        acl: guard?.acl.map(entryOf) ?? null,
      };
    });
  }

  listChildren({ path, ...query }: ZnodeChildQuery): Promise<Page<ZnodeChild>> {
    return this.reading(path, async () => {
      const { client } = this.link;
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

  private async reading<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
    const problem = pathProblem(path);
    if (problem !== null) throw ApiProblem.invalid([{ field: 'path', message: `is no znode path: ${problem}` }]);
    try {
      return await this.link.run(() => this.link.client.sync().then(read));
    } catch (error) {
      if (hasCode(error, 'NoNode')) throw new ApiProblem('not-found', `There is no znode ${shorten(path)}.`);
      if (hasCode(error, 'NoAuth')) {
        throw new ApiProblem('forbidden', `The ACL of ${shorten(path)} does not let the platform list its children.`);
      }
      throw error;
    }
  }
}

function dataOf(data: Buffer): Znode['data'] {
  const encoding = isUtf8(data) ? 'utf8' : 'base64';
  return { encoding, value: data.toString(encoding) };
}

function statOf(stat: Stat): ZnodeStat {
  return {
    ...stat,
    czxid: hex(stat.czxid),
    mzxid: hex(stat.mzxid),
    pzxid: hex(stat.pzxid),
    ctime: new Date(stat.ctime).toISOString(),
    mtime: new Date(stat.mtime).toISOString(),
    ephemeralOwner: stat.ephemeralOwner === 0n ? null : hex(stat.ephemeralOwner),
  };
}

function entryOf({ scheme, id, perms }: Acl): AclEntry {
  return {
    scheme,
    id: scheme === 'digest' ? id.split(':')[0] : id,
    ref: null,
    platform: false,
    permissions: PERMISSION_BITS.filter(([, bit]) => perms & bit).map(([name]) => name),
  };
}
