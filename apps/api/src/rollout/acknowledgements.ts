import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { TreeCache, type TreeChange } from '@quorate/client';
import { MAX_LISTED_ACKNOWLEDGEMENTS, type Acknowledgement, type AckQuery, type AckReport } from '@quorate/contract';
import { ACKS_ROOT, ackStatus, isSelected, parseAck, type Ack, type CanaryState } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ConfigService } from '../config/config.service';
import { LiveEvents } from '../events/live-events';
import { ApiProblem } from '../http/api-problem';
import { compareText, firstOf } from '../http/paging';
import { AclFence } from '../platform/acl-fence';
import { EnsembleLink } from '../platform/ensemble-link';

const WORST_FIRST = ['rejected', 'pending', 'applied'];

/** What each SDK instance says that it applied or rejected, fed by watches. */
@Injectable()
export class Acknowledgements implements OnModuleInit, OnModuleDestroy {
  private tree!: TreeCache;
  private readonly byPath = new Map<string, Ack>();
  private readonly rejectionListeners: (() => void)[] = [];

  constructor(
    private readonly link: EnsembleLink,
    private readonly config: ConfigService,
    private readonly events: LiveEvents,
    private readonly fence: AclFence,
  ) {}

  async onModuleInit(): Promise<void> {
    const onChange = (changes: readonly TreeChange[]): void => changes.forEach((change) => this.follow(change));
    this.tree = await this.link.run(() => TreeCache.open(this.link.client, ACKS_ROOT, { depth: 2, onChange }));
  }

  onModuleDestroy(): void {
    this.tree?.close();
  }

  onRejection(listener: () => void): void {
    this.rejectionListeners.push(listener);
  }

  async all(): Promise<Ack[]> {
    await this.link.run(() => this.tree.sync());
    return [...this.byPath.values()];
  }

  async rejectionOf({ context, id }: CanaryState): Promise<Ack | undefined> {
    return (await this.all()).find((ack) => ackStatus(ack, { context, canary: id }) === 'rejected');
  }

  async report(context: string, query: AckQuery, caller: Caller): Promise<AckReport> {
    const [[view], acks] = await Promise.all([this.config.current(context), this.all()]);
    const canary = query.canary ? view.canary : null;
    if (query.canary && !canary) throw new ApiProblem('not-found', `${context} has no canary.`);
    // Instances know the revision in the context's znode, which one that was never released to lacks.
    const revision = query.revision ?? view.stored.revision;
    const target = canary ? { context, canary: canary.id } : { context, revision };
    const rows = acks.flatMap((ack): Acknowledgement[] => {
      const status = ackStatus(ack, target);
      if (status === null || (canary && !isSelected(canary, ack)) || !caller.may('config:read', ack)) return [];
      const { id, app, profile, host, metadata, applied, rejected } = ack;
      const reason = status === 'rejected' ? rejected!.reason : null;
      const updatedAt = new Date(ack.updatedAt).toISOString();
      return [{ id, app, profile, host, metadata, status, revision: applied.revisions[context], reason, updatedAt }];
    });
    const [rejected, pending, applied] = WORST_FIRST.map(
      (wanted) => rows.filter(({ status }) => status === wanted).length,
    );
    const instances = firstOf(rows, MAX_LISTED_ACKNOWLEDGEMENTS, worstFirst);
    return { context, revision, canary: canary?.id ?? null, total: rows.length, applied, rejected, pending, instances };
  }

  private follow(change: TreeChange): void {
    this.fence.consider(change);
    const { path, after } = change;
    const ack = after && parseAck(path, after);
    const changed = ack ?? this.byPath.get(path);
    if (ack) this.byPath.set(path, ack);
    else this.byPath.delete(path);
    for (const context of Object.keys(changed?.applied.revisions ?? {})) this.events.changed('acks', context);
    if (ack?.rejected) for (const listener of this.rejectionListeners) listener();
  }
}

function worstFirst(a: Acknowledgement, b: Acknowledgement): number {
  return (
    WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status) ||
    compareText(a.app, b.app) ||
    compareText(a.id, b.id)
  );
}
