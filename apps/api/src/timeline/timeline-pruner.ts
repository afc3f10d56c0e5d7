import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { OPTIONS, type ApiOptions } from '../options';
import { BackgroundJob } from '../platform/background-job';
import { Leadership } from '../platform/leadership';
import { TimelineRepository } from './timeline.repository';

const DEFAULT_DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;
/** So that an instance in a crash loop cannot fill the disk. */
const MAX_EVENTS = 1_000_000;
const INTERVAL_MS = 60_000;

/** Keeps the timeline within its retention limits. */
@Injectable()
export class TimelinePruner implements OnModuleInit, OnModuleDestroy {
  readonly retentionDays: number;
  private term: AbortSignal | undefined;
  private readonly job: BackgroundJob;

  constructor(
    @Inject(OPTIONS) { log, timelineDays = DEFAULT_DAYS }: ApiOptions,
    private readonly leadership: Leadership,
    repository: TimelineRepository,
  ) {
    this.retentionDays = timelineDays;
    this.job = new BackgroundJob('delete old events of the timeline', log, async () => {
      if (this.term?.aborted !== false) return;
      const foundAny = await repository.prune(Date.now() - timelineDays * DAY_MS, MAX_EVENTS);
      this.job.schedule(foundAny ? 0 : INTERVAL_MS);
    });
  }

  onModuleInit(): void {
    this.leadership.whileLeading((term) => {
      this.term = term;
      this.job.schedule(0);
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.job.stop();
  }
}
