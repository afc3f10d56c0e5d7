import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { WriteOp } from '@quorate/client';
import type { Canary, CanarySelector, Release } from '@quorate/contract';
import { ackStatus, changesOf, planCanaryAbort, planCanarySelector, type Ack, type CanaryState } from '@quorate/sdk';
import { NOBODY, printable, recordOf, type AuditEntry, type Origin } from '../audit/audit-record';
import { ConfigService } from '../config/config.service';
import type { ContextView } from '../config/context-cache';
import { ApiProblem } from '../http/api-problem';
import { OPTIONS, type ApiOptions } from '../options';
import { BackgroundJob } from '../platform/background-job';
import { Publisher, type Plan } from '../releases/publisher';
import { describeCanary, describeSelector, ReleasePlanner } from '../releases/release-planner';
import { Acknowledgements } from './acknowledgements';

/** What happens to a canary once it runs. In a protected context, the approval that started it covers all of this. */
@Injectable()
export class CanariesService implements OnModuleDestroy {
  private readonly guard: BackgroundJob;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly config: ConfigService,
    private readonly acks: Acknowledgements,
    private readonly planner: ReleasePlanner,
    private readonly publisher: Publisher,
  ) {
    this.guard = new BackgroundJob('abort rejected canaries', log, () => this.abortRejected());
    acks.onRejection(() => this.guard.schedule(0));
  }

  onModuleDestroy(): Promise<void> {
    return this.guard.stop();
  }

  async get(context: string): Promise<Canary> {
    const [view] = await this.config.current(context);
    if (!view.canary) throw new ApiProblem('not-found', `${context} has no canary.`);
    return describeCanary(view, view.canary);
  }

  select(context: string, id: string, selector: CanarySelector, origin: Origin): Promise<Canary> {
    return this.publisher.publish([context], ([view]) => {
      const canary = running(view, id);
      const [before, after] = [canary.selector, selector].map((value) => ({ selector: JSON.stringify(value) }));
      const summary = `Gave the canary to ${describeSelector(selector)}`;
      const plan = planOf(view, planCanarySelector(canary, selector), origin, {
        action: 'config.canary-change',
        summary,
        before,
        after,
      });
      return { ...plan, result: describeCanary(view, { ...canary, selector }) };
    });
  }

  promote(context: string, id: string, origin: Origin): Promise<Release> {
    return this.publisher.publish([context], async ([base]) => {
      const canary = running(base, id);
      const rejection = await this.acks.rejectionOf(canary);
      if (rejection) throw new ApiProblem('conflict', `${rejectedBy(rejection)}, so it is being aborted.`);
      const changes = changesOf(base.stored, canary.edits);
      const change = { context, baseRevision: base.head.revision, changes, deletes: false, protects: null };
      const { author, comment } = describeCanary(base, canary);
      const intent = { origin, comment, remark: `promoted from the canary of ${author}` };
      const plan = this.planner.plan([{ ...change, base, ops: planCanaryAbort(canary) }], intent);
      return { ...plan, result: plan.result.releases[0] };
    });
  }

  abort(context: string, id: string, origin: Origin, comment?: string): Promise<void> {
    const entry = { action: 'config.canary-abort', summary: 'Aborted the canary', comment } as const;
    return this.publisher.publish([context], ([view]) =>
      planOf(view, planCanaryAbort(running(view, id)), origin, entry),
    );
  }

  /** Every copy of the API does this, so that it needs no leader. The canary's version lets only one succeed. */
  private async abortRejected(): Promise<void> {
    for (const ack of await this.acks.all()) {
      for (const [context, id] of Object.entries(ack.rejected?.canaries ?? {})) {
        if (ackStatus(ack, { context, canary: id }) !== 'rejected') continue;
        const comment = `${rejectedBy(ack)}: ${printable(ack.rejected!.reason)}`;
        await this.abort(context, id, NOBODY, comment).catch((error: unknown) => {
          if (!(error instanceof ApiProblem && error.code === 'conflict')) throw error;
        });
      }
    }
  }
}

function running({ name, canary }: ContextView, id: string): CanaryState {
  if (canary?.id === id) return canary;
  throw new ApiProblem('conflict', `That canary of ${name} has ended. The audit log says how.`);
}

function rejectedBy({ app, id }: Ack): string {
  return printable(`The instance ${id.slice(0, 200)} of ${app} rejected the canary`);
}

function planOf(base: ContextView, ops: WriteOp[], origin: Origin, entry: AuditEntry): Plan<void> {
  return { steps: [{ base }], ops, records: [recordOf(origin, base.name, entry)], result: undefined };
}
