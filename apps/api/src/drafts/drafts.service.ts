import { Injectable } from '@nestjs/common';
import { childPath, ensurePath, parentPath, type NodeData, type WriteOp } from '@quorate/client';
import type { Draft, DraftChange, DraftQuery, DraftSummary } from '@quorate/contract';
import { escapeName, splitContext, type KeyEdit } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ConfigService } from '../config/config.service';
import type { ContextView } from '../config/context-cache';
import { HistoryService } from '../config/history.service';
import { MAX_ATTEMPTS } from '../config/revision-writer';
import { unmasked } from '../config/unmask';
import { ApiProblem, shorten } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { DRAFTS_PATH, ignoring } from '../platform/private-nodes';
import { openJson, sealJson } from '../platform/sealed-json';
import { Vault } from '../platform/vault';
import { changeDraft, describeEdit, isInConflict, isSecret, openEdits, type StoredEdit } from './draft-edits';

const folderOf = (author: string): string => childPath(DRAFTS_PATH, escapeName(author));
const pathOf = (author: string, context: string): string => childPath(folderOf(author), context);
/** Unlike the znode's version, it does not start over with the next draft. */
const versionOf = (node: NodeData | undefined): string | null => (node ? String(node.stat.mzxid) : null);

/** Each author's unpublished edits, in one encrypted znode per context. Nobody else sees or publishes them. */
@Injectable()
export class DraftsService {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly vault: Vault,
    private readonly config: ConfigService,
    private readonly history: HistoryService,
  ) {}

  async list(query: DraftQuery, caller: Caller): Promise<Page<DraftSummary>> {
    const folder = folderOf(caller.username);
    const names = await this.link.run(async () => {
      await this.link.client.sync();
      return (await this.link.client.getChildren(folder).catch(ignoring('NoNode'))) ?? [];
    });
    const views = await this.config.current(
      ...names.filter((name) => caller.may('config:publish', splitContext(name))),
    );
    const summaries = await Promise.all(
      views.map(async ({ name, stored }): Promise<DraftSummary[]> => {
        const node = await this.read(caller.username, name);
        const editCount = openEdits(this.editsIn(node), stored).length;
        if (!node || editCount === 0) return [];
        return [{ id: name, context: name, editCount, updatedAt: new Date(node.stat.mtime).toISOString() }];
      }),
    );
    return pageOf(summaries.flat(), query, ({ context }) => [context]);
  }

  async get(context: string, author: string): Promise<Draft> {
    const [{ stored, head }] = await this.config.current(context);
    const node = await this.read(author, context);
    const edits = openEdits(this.editsIn(node), stored).map((edit) => describeEdit(edit, stored));
    return { context, version: edits.length > 0 ? versionOf(node) : null, revision: head.revision, edits };
  }

  /** Safe to repeat, so a lost connection needs no care. */
  async change(context: string, change: DraftChange, author: string): Promise<Draft> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const [view] = await this.config.current(context);
      const viewed = await this.history.valuesAt(view, change.baseRevision);
      const node = await this.read(author, context);
      const edits = openEdits(changeDraft(openEdits(this.editsIn(node), view.stored), change, viewed), view.stored);
      if (await this.link.run(() => this.save(pathOf(author, context), node, edits))) return this.get(context, author);
    }
    throw new ApiProblem('conflict', `Your draft of ${context} keeps changing. Close its other tabs, and try again.`);
  }

  async discard(context: string, author: string): Promise<void> {
    await this.link.run(() => this.link.client.delete(pathOf(author, context)).catch(ignoring('NoNode')));
  }

  /** The edits of exactly that version, and the operation that removes the draft along with their release. */
  async toPublish(
    { name, stored }: ContextView,
    version: string,
    author: string,
  ): Promise<{ edits: KeyEdit[]; ops: WriteOp[] }> {
    const node = await this.read(author, name);
    if (versionOf(node) !== version) {
      throw new ApiProblem('conflict', `Your draft of ${name} has changed since it was shown. Review it again.`);
    }
    const edits = openEdits(this.editsIn(node), stored);
    const conflict = edits.find((edit) => isInConflict(edit, stored));
    if (conflict) {
      const key = shorten(conflict.key);
      throw new ApiProblem(
        'conflict',
        `Someone else has changed ${key} in ${name} since you edited it. Merge that first.`,
      );
    }
    return {
      edits: edits.map((edit) =>
        unmasked({ key: edit.key, value: edit.value, secret: isSecret(edit, stored) }, stored),
      ),
      ops: removal(pathOf(author, name), node),
    };
  }

  /** None if the author has gone on editing since that version. */
  async removalOf(context: string, version: string, author: string): Promise<WriteOp[]> {
    const node = await this.read(author, context);
    return versionOf(node) === version ? removal(pathOf(author, context), node) : [];
  }

  private read(author: string, context: string): Promise<NodeData | undefined> {
    return this.link.run(() => this.link.client.getData(pathOf(author, context)).catch(ignoring('NoNode')));
  }

  private editsIn(node: NodeData | undefined): StoredEdit[] {
    return node ? openJson<StoredEdit[]>(node.data, this.vault) : [];
  }

  /** False if another tab came between. */
  private async save(path: string, node: NodeData | undefined, edits: StoredEdit[]): Promise<boolean> {
    const { client } = this.link;
    const [acl, data] = [this.acls.private, sealJson('draft', edits, this.vault, client)];
    if (!node) await ensurePath(client, parentPath(path), { acl, container: true });
    const write: WriteOp = node
      ? { type: 'setData', path, data, version: node.stat.version }
      : { type: 'create', path, data, acl };
    const ops = edits.length > 0 ? [write] : removal(path, node);
    return (await client.multi(ops).catch(ignoring('BadVersion', 'NodeExists', 'NoNode'))) !== undefined;
  }
}

function removal(path: string, node: NodeData | undefined): WriteOp[] {
  return node ? [{ type: 'delete', path, version: node.stat.version }] : [];
}
