import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ApiProblem } from '../http/api-problem';
import { OPTIONS, type ApiOptions } from '../options';
import { BackgroundJob } from '../platform/background-job';
import { EnsembleLink } from '../platform/ensemble-link';
import { ContextCache } from './context-cache';
import { RevisionWriter } from './revision-writer';

/** Lets the writes of one script share a revision. */
const DELAY_MS = 500;

/**
 * Records outside edits soon after they are made, so that the audit log has them in their place. It leaves alone the
 * contexts that nobody has opened in Quorate: on a shared ensemble, they may belong to another program.
 */
@Injectable()
export class OutsideEditRecorder implements OnModuleDestroy {
  private readonly changed = new Set<string>();
  private readonly job: BackgroundJob;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    link: EnsembleLink,
    private readonly cache: ContextCache,
    private readonly writer: RevisionWriter,
  ) {
    this.job = new BackgroundJob('record outside edits', log, () => link.run(() => this.recordAll()));
    cache.onChange((context) => {
      this.changed.add(context);
      this.job.schedule(DELAY_MS);
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.job.stop();
  }

  private async recordAll(): Promise<void> {
    for (const context of [...this.changed]) {
      this.changed.delete(context);
      try {
        if (this.cache.hasHistory(context)) await this.writer.current([context]);
      } catch (error) {
        // Whoever opens the context is told what is wrong with it.
        if (error instanceof ApiProblem) continue;
        this.changed.add(context);
        throw error;
      }
    }
  }
}
