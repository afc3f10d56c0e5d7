import { Injectable } from '@nestjs/common';
import type { Chart, ChartQuery, TimelineEvent, TimelineQuery } from '@quorate/contract';
import { ApiProblem } from '../http/api-problem';
import type { Page } from '../http/paging';
import { Registry } from '../services/registry';
import { NO_INSTANCES } from '../services/service-summary';
import { bucketsOf } from './chart';
import { TimelinePruner } from './timeline-pruner';
import { TimelineRecorder } from './timeline-recorder';
import { TimelineRepository } from './timeline.repository';

@Injectable()
export class TimelineService {
  constructor(
    private readonly registry: Registry,
    private readonly recorder: TimelineRecorder,
    private readonly pruner: TimelinePruner,
    private readonly repository: TimelineRepository,
  ) {}

  list(query: TimelineQuery): Promise<Page<TimelineEvent>> {
    return this.read(() => this.repository.list(query));
  }

  async chart({ service, minutes, buckets }: ChartQuery): Promise<Chart> {
    const services = await this.registry.current();
    return this.read(async () => {
      const bucketMs = Math.ceil((minutes * 60_000) / buckets);
      const start = (Math.floor(Date.now() / bucketMs) + 1 - buckets) * bucketMs;
      const present = service === undefined ? this.registry.counts : (services.get(service)?.summary ?? NO_INSTANCES);
      const tallies = await this.repository.tallies(service, start, bucketMs);
      const { retentionDays } = this.pruner;
      return { bucketMs, retentionDays, buckets: bucketsOf(present, tallies, start, bucketMs, buckets) };
    });
  }

  private async read<Result>(query: () => Promise<Result>): Promise<Result> {
    try {
      await this.recorder.catchUp();
      return await query();
    } catch (error) {
      if (error instanceof ApiProblem) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      throw new ApiProblem(
        'unavailable',
        `The timeline cannot be read (${message || code}). Check the database. It catches up afterwards.`,
      );
    }
  }
}
