import { Injectable } from '@nestjs/common';
import { ClientError, parentPath, Permission, type Acl, type Client, type WriteOp } from '@quorate/client';
import type { AclChange, AclPreview, NewZnode, Znode, ZnodeData, ZnodeDeletion, ZnodeEdit } from '@quorate/contract';
import { SERVICES_ROOT } from '@quorate/sdk';
import { recordOf, type Fields } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { ApiProblem, shorten } from '../http/api-problem';
import { trustedIdentities } from '../platform/access-rules';
import { aclOf, Acls } from '../platform/acls';
import { ignoring, isWithin } from '../platform/private-nodes';
import { AclEntries, isMasked } from './acl-entries';
import { reviewAcl } from './acl-review';
import { TreeReader } from './tree-reader';
import { assertPath, dataOf, whyReadOnly } from './znode-shapes';
import { ZnodesService } from './znodes.service';

const MAX_DELETED = 1000;
/** Of each descendant's data, in the audit row of a recursive delete. */
const AUDITED_LENGTH = 1000;

/** Changes the znodes that are no other feature's, each time against a version and with an audit row. */
@Injectable()
export class ZnodeEditor {
  constructor(
    private readonly reader: TreeReader,
    private readonly acls: Acls,
    private readonly entries: AclEntries,
    private readonly writer: AuditedWriter,
    private readonly znodes: ZnodesService,
  ) {}

  async create(caller: Caller, { path, type, sequential, force, ...request }: NewZnode): Promise<Znode> {
    assertWritable(path);
    const acl = await this.reader.at(path, async (client) => {
      const inherited = await aclOf(client, parentPath(path)).catch(ignoring('NoAuth'));
      const after = request.acl ? this.entries.resolve(request.acl, inherited ?? []) : this.defaultAcl(path, inherited);
      assertNoLockOut(await reviewAcl(client, this.acls, { path, before: [], after }), force);
      return after;
    });
    const data = bytesOf(request.data);
    const record = recordOf(caller.origin, path, {
      action: 'znode.create',
      summary: `Created a ${sequential ? 'sequential ' : ''}${type} znode`,
      after: { ...dataFields(data), ...this.entries.fieldsOf(acl) },
    });
    const op: WriteOp = { type: 'create', path, data, acl, sequential, container: type === 'container' };
    const [created] = await this.writer.once(record, [op]).catch(explain);
    return this.znodes.get((created as { path: string }).path);
  }

  async edit(caller: Caller, { path, version, ...request }: ZnodeEdit): Promise<Znode> {
    assertWritable(path);
    const [old, data] = [await this.reader.at(path, (client) => client.getData(path)), bytesOf(request.data)];
    if (old.stat.version !== version) throw changedMeanwhile(path);
    const record = recordOf(caller.origin, path, {
      action: 'znode.edit',
      summary: `Set the data, from ${old.data.length} to ${data.length} bytes`,
      before: dataFields(old.data),
      after: dataFields(data),
    });
    await this.writer.once(record, [{ type: 'setData', path, data, version }]).catch(explain);
    return this.znodes.get(path);
  }

  async remove(caller: Caller, { path, version, recursive }: ZnodeDeletion): Promise<void> {
    assertWritable(path);
    const paths = recursive ? await this.subtreeOf(path) : [path];
    const [top, ...below] = await this.reader.at(path, (client) =>
      Promise.all(paths.map((each) => client.getData(each).catch(ignoring('NoAuth')))),
    );
    if (top && top.stat.version !== version) throw changedMeanwhile(path);
    const descendants = below.map((node, index) => [
      paths[index + 1].slice(path.length + 1),
      node ? shorten(dataOf(node.data).value, AUDITED_LENGTH) : '',
    ]);
    const record = recordOf(caller.origin, path, {
      action: 'znode.delete',
      summary: below.length > 0 ? `Deleted it and ${below.length} below it` : 'Deleted it',
      before: {
        ...(top && dataFields(top.data)),
        ...Object.fromEntries(descendants.map(([name, value]) => [`./${name}`, value])),
      },
    });
    const versions = [version, ...below.map((node) => node?.stat.version)];
    const ops = paths.map((each, index): WriteOp => ({ type: 'delete', path: each, version: versions[index] }));
    await this.writer.once(record, ops.reverse()).catch(explain);
  }

  async previewAcl(change: AclChange): Promise<AclPreview> {
    assertWritable(change.path);
    return (await this.reader.at(change.path, (client) => this.planAcl(client, change))).preview;
  }

  async setAcl(caller: Caller, change: AclChange): Promise<Znode> {
    const { path, aversion, force } = change;
    assertWritable(path);
    const { client, before, after, preview } = await this.reader.at(path, (on) => this.planAcl(on, change));
    assertNoLockOut(preview, force);
    const record = recordOf(caller.origin, path, {
      action: 'znode.acl',
      summary: preview.locksOut ? 'Set the ACL, and shut the platform out' : 'Set the ACL',
      before: this.entries.fieldsOf(before),
      after: this.entries.fieldsOf(after),
    });
    await this.writer.announced(record, () => client.setAcl(path, after, { version: aversion })).catch(explain);
    return this.znodes.get(path);
  }

  private async planAcl(
    client: Client,
    { path, acl, aversion }: AclChange,
  ): Promise<{ client: Client; before: Acl[]; after: Acl[]; preview: AclPreview }> {
    const { acl: before, stat } = await client.getAcl(path);
    if (stat.aversion !== aversion) throw changedMeanwhile(path);
    if (before.some(isMasked)) {
      throw new ApiProblem('forbidden', `The ACL of ${shorten(path)} does not let the platform change it.`);
    }
    const after = this.entries.resolve(acl, before);
    return { client, before, after, preview: await reviewAcl(client, this.acls, { path, before, after }) };
  }

  /** Its parent's. Of the platform's ACL on "/" no credential is handed down, since no revocation would reach it here. */
  private defaultAcl(path: string, inherited: Acl[] | undefined): Acl[] {
    if (!inherited || inherited.some(isMasked)) {
      throw ApiProblem.invalid([{ field: 'acl', message: "is required: the platform may not copy the parent's" }]);
    }
    if (!this.acls.isOwn(inherited)) return inherited;
    if (isWithin(path, SERVICES_ROOT)) return this.acls.at(path);
    if (parentPath(path) !== '/') return inherited;
    const perms = Permission.All & ~Permission.Admin;
    return [...this.acls.private, ...trustedIdentities(this.acls.rules).map((who) => ({ perms, ...who }))];
  }

  /** Parents first. */
  private async subtreeOf(root: string): Promise<string[]> {
    const { found, complete } = await this.reader.collect<string>(root, MAX_DELETED, (paths) => ({
      enter: (path) => paths.push(path) > 0,
    }));
    if (complete) return found;
    throw new ApiProblem('too-large', `That is more than ${MAX_DELETED} znodes. Delete them in parts.`);
  }
}

function assertWritable(path: string): void {
  assertPath(path);
  const reason = whyReadOnly(path);
  if (reason !== null)
    throw new ApiProblem('forbidden', `The znode browser does not change ${shorten(path)}. ${reason}`);
}

function assertNoLockOut({ locksOut, warnings }: AclPreview, force: boolean): void {
  if (locksOut && !force) throw new ApiProblem('lock-out', `${warnings[0]} Add it to the ACL, or confirm with force.`);
}

function bytesOf(data: ZnodeData | undefined): Buffer {
  return Buffer.from(data?.value ?? '', data?.encoding);
}

function dataFields(data: Buffer): Fields {
  const { encoding, value } = dataOf(data);
  return { [encoding === 'utf8' ? 'data' : 'data, in base64']: value };
}

function changedMeanwhile(path: string): ApiProblem {
  return new ApiProblem('conflict', `${shorten(path)} has changed since you read it. Read it again, and repeat this.`);
}

/** Puts the ensemble's refusal into the API's terms. */
function explain(error: unknown): never {
  if (!(error instanceof ClientError)) throw error;
  const detail = `Nothing was changed, because ${shorten(error.message, 400)}.`;
  switch (error.code) {
    case 'BadVersion':
      throw changedMeanwhile(error.path ?? 'The znode');
    case 'NodeExists':
    case 'NotEmpty':
    case 'NoChildrenForEphemerals':
      throw new ApiProblem('conflict', detail);
    case 'NoNode':
      throw new ApiProblem('not-found', detail);
    case 'NoAuth':
    case 'QuotaExceeded':
      throw new ApiProblem('forbidden', detail);
    case 'RequestTooLarge':
      throw new ApiProblem('too-large', detail);
    case 'InvalidAcl':
      throw ApiProblem.invalid([{ field: 'acl', message: 'has a scheme or an id that the server does not accept' }]);
    default:
      throw error;
  }
}
