import { Injectable } from '@nestjs/common';
import { ClientError } from '@quorate/client';
import { randomUUID } from 'node:crypto';
import type { ContextView } from '../config/context-cache';
import { keepsChanging, MAX_ATTEMPTS, RevisionWriter, type Commit } from '../config/revision-writer';
import { ApiProblem } from '../http/api-problem';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';

/** A commit, and the answer for its caller once it is written. Without steps there is nothing to write. */
export interface Plan<Result> extends Omit<Commit, 'id'> {
  result: Result;
}

type Planner<Result> = (views: ContextView[]) => Plan<Result> | Promise<Plan<Result>>;

/** One request to publish, across the lost connections that it may meet. */
interface Publication<Result> {
  readonly contexts: readonly string[];
  readonly plan: Planner<Result>;
  /** The commits that were sent, and got no answer. At most one can succeed, as all need the same heads. */
  inDoubt: (Commit & Plan<Result>)[];
  /** The caller has had its answer, so no multi may be sent any more. */
  answered: boolean;
}

/** Commits a change of config exactly once, or says that it cannot know. */
@Injectable()
export class Publisher {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly writer: RevisionWriter,
  ) {}

  /** `plan` gets the contexts as they are, and again whenever another writer comes between. */
  async publish<Result>(contexts: readonly string[], plan: Planner<Result>): Promise<Result> {
    const publication: Publication<Result> = { contexts, plan, inDoubt: [], answered: false };
    try {
      return await this.link.run(() => this.commit(publication));
    } catch (error) {
      if (publication.inDoubt.length === 0) throw error;
      throw new ApiProblem(
        'outcome-unknown',
        'The ensemble was lost while this change was being written. Once it is back, look for it in the releases, ' +
          'or send the same request again: it cannot be applied twice.',
      );
    } finally {
      publication.answered = true;
    }
  }

  /** Runs again after each lost connection. */
  private async commit<Result>(publication: Publication<Result>): Promise<Result> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const fence = this.acls.fence();
      const views = await this.writer.current(publication.contexts);
      const written = publication.inDoubt.find((commit) => fateOf(commit, views) === 'written');
      if (written) return written.result;
      publication.inDoubt = publication.inDoubt.filter((commit) => fateOf(commit, views) === 'unknown');
      const plan = await publication.plan(views);
      const givesAcls = plan.ops.some(({ type }) => type === 'create');
      const commit = { ...plan, id: randomUUID(), ops: givesAcls ? [fence, ...plan.ops] : plan.ops };
      if (plan.steps.length === 0 || (await this.send(commit, publication))) return plan.result;
    }
    throw keepsChanging(publication.contexts);
  }

  private async send<Result>(commit: Commit & Plan<Result>, publication: Publication<Result>): Promise<boolean> {
    const settle = (): void => void (publication.inDoubt = publication.inDoubt.filter((other) => other !== commit));
    try {
      const written = await this.writer.write(commit, () => {
        if (publication.answered) throw new Error('The request is over.');
        publication.inDoubt.push(commit);
      });
      settle();
      return written;
    } catch (error) {
      if (!(error instanceof ClientError && error.outcome === 'unknown')) settle();
      throw error;
    }
  }
}

/** The first head that has moved on tells, by the commit that moved it. */
function fateOf({ id, steps }: Commit, views: ContextView[]): 'written' | 'failed' | 'unknown' {
  for (const { base } of steps) {
    const { head, headVersion } = views.find(({ name }) => name === base.name)!;
    const successor = head.recentIds[headVersion - base.headVersion - 1];
    if (successor !== undefined) return successor === id ? 'written' : 'failed';
  }
  return 'unknown';
}
