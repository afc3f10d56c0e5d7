import { Injectable } from '@nestjs/common';
import type { Chart, ChartQuery, TimelineEvent, TimelineQuery } from '@quorate/contract';
import type { Caller } from '../auth/access';
import { asOutage } from '../database/queries';
import type { Page } from '../http/paging';
import { Registry } from '../services/registry';
import { bucketsOf } from './chart';
import { TimelinePruner } from './timeline-pruner';
import { TimelineRecorder } from './timeline-recorder';
import { TimelineRepository } from './timeline.repository';

/** Null for all. */
function servicesFor(caller: Caller, wanted: string | undefined): string[] | null {
  if (wanted === undefined) return caller.readableServices;
  caller.require('services:read', { app: wanted, profile: null });
  return [wanted];
}

@Injectable()
export class TimelineService {
  constructor(
    private readonly registry: Registry,
    private readonly recorder: TimelineRecorder,
    private readonly pruner: TimelinePruner,
    private readonly repository: TimelineRepository,
  ) {}

  list(caller: Caller, query: TimelineQuery): Promise<Page<TimelineEvent>> {
    const names = servicesFor(caller, query.service);
    return this.read(() => this.repository.list(query, names));
  }

  async chart(caller: Caller, { service, minutes, buckets }: ChartQuery): Promise<Chart> {
    const names = servicesFor(caller, service);
    await this.registry.current();
    return this.read(async () => {
      const bucketMs = Math.ceil((minutes * 60_000) / buckets);
      const start = (Math.floor(Date.now() / bucketMs) + 1 - buckets) * bucketMs;
      const present = this.registry.countsOf(names);
      const tallies = await this.repository.tallies(names, start, bucketMs);
      const { retentionDays } = this.pruner;
      return { bucketMs, retentionDays, buckets: bucketsOf(present, tallies, start, bucketMs, buckets) };
    });
  }

  private read<Result>(query: () => Promise<Result>): Promise<Result> {
    return this.recorder.catchUp().then(query).catch(asOutage('The timeline', 'It catches up afterwards.'));
  }
}
