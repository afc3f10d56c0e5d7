import { Injectable } from '@nestjs/common';
import { ClientError, ensurePath, hasCode, parentPath, type Acl, type NodeData, type WriteOp } from '@quorate/client';
import type { AuditAction } from '@quorate/contract';
import { randomUUID } from 'node:crypto';
import { changesBetween, printable, type AuditRecord } from '../audit/audit-record';
import { Outbox } from '../audit/outbox';
import type { Caller } from '../auth/access';
import { ApiProblem, shorten } from '../http/api-problem';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';

const MAX_ATTEMPTS = 20;
/** PostgreSQL indexes the target, and cannot index more than 2,700 bytes. */
const MAX_TARGET_LENGTH = 600;

type Fields = Record<string, string | number | boolean | null> | undefined;

/** What a znode is to hold, and what the audit log is to say of that. */
export interface Edit {
  /** Null deletes it. */
  data: string | null;
  action: AuditAction;
  summary: string;
  comment?: string;
  before: Fields;
  after: Fields;
}

export interface Subject {
  path: string;
  /** For the audit log. */
  target: string;
  /** For the znode and its parent, where they are missing. */
  acl: () => Promise<Acl[]> | Acl[];
}

/** Makes an operator's change to one znode, in one multi with its audit record. */
@Injectable()
export class RegistryWriter {
  constructor(
    private readonly link: EnsembleLink,
    private readonly outbox: Outbox,
  ) {}

  /** `plan` gets the znode as it is, again if another writer comes between. It gives null if there is nothing to do. */
  async change(caller: Caller, subject: Subject, plan: (node: NodeData | undefined) => Edit | null): Promise<void> {
    const { client } = this.link;
    /** A write whose answer was lost. */
    let inDoubt: { base: NodeData | undefined; data: string | null } | undefined;
    const attempt = async (): Promise<boolean> => {
      await client.sync();
      const node = await client.getData(subject.path).catch(ignoring('NoNode'));
      if (inDoubt && (node?.data.toString() ?? null) === inDoubt.data) return true;
      if (inDoubt && node?.stat.mzxid !== inDoubt.base?.stat.mzxid) throw outcomeUnknown();
      const edit = plan(node);
      if (!edit) return true;
      const envelope = this.outbox.enclose(recordOf(caller, subject, edit));
      const earlier = inDoubt;
      try {
        const ops = [await this.opFor(subject, node, edit.data), ...envelope.ops];
        await envelope.stage();
        inDoubt = { base: node, data: edit.data };
        await client.multi(ops);
        return true;
      } catch (error) {
        if (error instanceof ClientError && error.outcome === 'unknown') throw error;
        inDoubt = earlier;
        void envelope.discard();
        if (hasCode(error, 'BadVersion', 'NodeExists', 'NoNode')) return false;
        throw error;
      }
    };
    try {
      for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) if (await this.link.run(attempt)) return;
    } catch (error) {
      if (inDoubt) throw outcomeUnknown();
      if (!hasCode(error, 'NoAuth', 'NotEmpty', 'NoChildrenForEphemerals', 'QuotaExceeded')) throw error;
      throw new ApiProblem(
        'forbidden',
        `Nothing was changed, because ${error.message}. Check that znode and its parent.`,
      );
    }
    throw new ApiProblem('conflict', `${shorten(subject.path)} keeps changing, so nothing was changed. Try again.`);
  }

  private async opFor(
    { path, acl: aclOf }: Subject,
    node: NodeData | undefined,
    data: string | null,
  ): Promise<WriteOp> {
    const version = node?.stat.version;
    if (data === null) return { type: 'delete', path, version };
    if (node) return { type: 'setData', path, data, version };
    const acl = await aclOf();
    await ensurePath(this.link.client, parentPath(path), { acl, container: true });
    return { type: 'create', path, data, acl };
  }
}

function outcomeUnknown(): ApiProblem {
  return new ApiProblem(
    'outcome-unknown',
    'The ensemble was lost during this change. See whether it was made, and repeat it if not.',
  );
}

function recordOf(caller: Caller, { target }: Subject, { action, summary, comment, before, after }: Edit): AuditRecord {
  const textsOf = (fields: Fields): Map<string, string> =>
    new Map(Object.entries(fields ?? {}).flatMap(([key, value]) => (value === null ? [] : [[key, String(value)]])));
  return {
    id: randomUUID(),
    time: new Date().toISOString(),
    actor: caller.username,
    clientAddress: caller.address,
    action,
    target: shorten(target, MAX_TARGET_LENGTH),
    revision: null,
    comment: comment ?? null,
    summary: shorten(printable(summary)),
    changes: changesBetween(textsOf(before), textsOf(after)),
  };
}
