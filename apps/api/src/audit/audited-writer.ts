import { Injectable } from '@nestjs/common';
import {
  ClientError,
  ensurePath,
  hasCode,
  isConnectionError,
  parentPath,
  type Acl,
  type MultiResults,
  type NodeData,
  type WriteOp,
} from '@quorate/client';
import { ApiProblem, shorten } from '../http/api-problem';
import { Acls, SHARED_ROOTS } from '../platform/acls';
import { ENSEMBLE_DOWN, EnsembleLink } from '../platform/ensemble-link';
import { ignoring, isWithin } from '../platform/private-nodes';
import { recordOf, type AuditEntry, type AuditRecord, type Origin } from './audit-record';
import { Outbox } from './outbox';

const MAX_ATTEMPTS = 20;

/** What a znode is to hold, and what the audit log is to say of that. */
export interface Edit extends AuditEntry {
  /** Null deletes it. */
  data: string | null;
  /** To go into the same multi. */
  ops?: WriteOp[];
}

export interface Subject {
  path: string;
  /** For the audit log. */
  target: string;
  /** For the znode and its parent, where they are missing. By default, the platform's ACL for that path. */
  acl?: () => Promise<Acl[]> | Acl[];
}

type Plan = (node: NodeData | undefined) => Edit | null | Promise<Edit | null>;

/** Makes each change in one multi with its audit record. */
@Injectable()
export class AuditedWriter {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly outbox: Outbox,
  ) {}

  /** `plan` gets the znode as it is, again if another writer comes between. It gives null if there is nothing to do. */
  async change({ origin }: { origin: Origin }, subject: Subject, plan: Plan): Promise<void> {
    const { client } = this.link;
    /** A write whose answer was lost. */
    let inDoubt: { base: NodeData | undefined; data: string | null } | undefined;
    const attempt = async (): Promise<boolean> => {
      await client.sync();
      const node = await client.getData(subject.path).catch(ignoring('NoNode'));
      if (inDoubt && (node?.data.toString() ?? null) === inDoubt.data) return true;
      if (inDoubt && node?.stat.mzxid !== inDoubt.base?.stat.mzxid) throw outcomeUnknown();
      const edit = await plan(node);
      if (!edit) return true;
      const envelope = this.outbox.enclose(recordOf(origin, subject.target, edit));
      const earlier = inDoubt;
      try {
        const ops = [...(await this.opsFor(subject, node, edit.data)), ...(edit.ops ?? []), ...envelope.ops];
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

  /** Sends the operations once, for a change that must not be planned again. The ensemble's refusal is thrown as it is. */
  async once(record: AuditRecord, ops: WriteOp[] = []): Promise<MultiResults<WriteOp[]>> {
    const { client } = this.link;
    let sent = false;
    try {
      return await this.link.run(async () => {
        if (sent) throw outcomeUnknown();
        const envelope = this.outbox.enclose(record);
        try {
          await envelope.stage();
          sent = true;
          return await client.multi([...ops, ...envelope.ops]);
        } catch (error) {
          if (error instanceof ClientError && error.outcome === 'failed') sent = false;
          if (!sent) void envelope.discard();
          throw error;
        }
      });
    } catch (error) {
      throw sent ? outcomeUnknown() : error;
    }
  }

  /**
   * For what no multi can hold: setting an ACL, and expiring a session. The record goes first, so that no crash leaves
   * the change without a row. If the ensemble then refuses, a second row says so.
   */
  async announced(record: AuditRecord, act: () => Promise<unknown>): Promise<void> {
    await this.once(record);
    try {
      await act();
    } catch (error) {
      if (!(error instanceof ClientError) || error.outcome === 'unknown') throw outcomeUnknown();
      const { actor, token = null, clientAddress, action, target } = record;
      const summary = `Not carried out (${error.code}): ${record.summary}`;
      await this.once(recordOf({ actor, token, clientAddress }, target, { action, summary }));
      throw isConnectionError(error) ? new ApiProblem('unavailable', ENSEMBLE_DOWN) : error;
    }
  }

  private async opsFor(subject: Subject, node: NodeData | undefined, data: string | null): Promise<WriteOp[]> {
    const [{ path }, version] = [subject, node?.stat.version];
    if (data === null) return [{ type: 'delete', path, version }];
    if (node) return [{ type: 'setData', path, data, version }];
    const fence = SHARED_ROOTS.some((root) => isWithin(path, root)) ? [this.acls.fence()] : [];
    const acl = (await subject.acl?.()) ?? this.acls.at(path);
    await ensurePath(this.link.client, parentPath(path), { acl, container: true });
    return [...fence, { type: 'create', path, data, acl }];
  }
}

function outcomeUnknown(): ApiProblem {
  return new ApiProblem(
    'outcome-unknown',
    'The ensemble was lost during this change. See whether it was made, and repeat it if not.',
  );
}
