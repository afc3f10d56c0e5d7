import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { childPath, TreeCache, type TreeChange, type WriteOp } from '@quorate/client';
import type { CanarySelector } from '@quorate/contract';
import type { Origin } from '../audit/audit-record';
import { LiveEvents } from '../events/live-events';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { PROPOSALS_PATH } from '../platform/private-nodes';
import { openJson, sealJson } from '../platform/sealed-json';
import { Vault } from '../platform/vault';
import type { Change } from '../releases/change';

/** It never changes, so what is approved is what was shown. */
export interface StoredProposal {
  id: string;
  origin: Origin & { actor: string };
  time: string;
  comment: string | null;
  canary: CanarySelector | null;
  changes: Change[];
}

/** The open proposals, each in one encrypted znode. */
@Injectable()
export class ProposalStore implements OnModuleInit, OnModuleDestroy {
  private tree!: TreeCache;
  private readonly byPath = new Map<string, StoredProposal>();

  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly vault: Vault,
    private readonly events: LiveEvents,
  ) {}

  async onModuleInit(): Promise<void> {
    const onChange = (changes: readonly TreeChange[]): void => changes.forEach((change) => this.follow(change));
    this.tree = await this.link.run(() => TreeCache.open(this.link.client, PROPOSALS_PATH, { onChange }));
  }

  onModuleDestroy(): void {
    this.tree?.close();
  }

  async all(): Promise<StoredProposal[]> {
    await this.link.run(() => this.tree.sync());
    return [...this.byPath.values()];
  }

  creation(proposal: StoredProposal): WriteOp {
    const data = sealJson('proposal', proposal, this.vault, this.link.client);
    return { type: 'create', path: childPath(PROPOSALS_PATH, proposal.id), data, acl: this.acls.private };
  }

  removal({ id }: StoredProposal): WriteOp {
    return { type: 'delete', path: childPath(PROPOSALS_PATH, id) };
  }

  private follow({ path, after }: TreeChange): void {
    if (path === PROPOSALS_PATH) return;
    const proposal = after ? openJson<StoredProposal>(after.data, this.vault) : this.byPath.get(path);
    if (after && proposal) this.byPath.set(path, proposal);
    else this.byPath.delete(path);
    for (const { context } of proposal?.changes ?? []) this.events.changed('proposals', context);
  }
}
