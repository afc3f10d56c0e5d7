import { Inject, Injectable } from '@nestjs/common';
import type { TimelineEvent, TimelineQuery } from '@quorate/contract';
import { In, type SelectQueryBuilder } from 'typeorm';
import { printable } from '../audit/audit-record';
import { Database } from '../database/database';
import { insertMissing, pageOfRows } from '../database/queries';
import { shorten } from '../http/api-problem';
import type { Page } from '../http/paging';
import { TREE_ID } from '../platform/bootstrap';
import { TimelineEntity, TimelineStateEntity } from './timeline.entities';
import { digest, type Recorded, type Transition } from './transitions';

/** Anyone who registers chooses these texts, and PostgreSQL cannot index more than 2,700 bytes. */
const MAX_TEXT_LENGTH = 600;
const STATES_PER_READ = 2000;
const ROWS_PER_DELETE = 1000;

const FIELDS = ['id', 'time', 'service', 'instanceId', 'endpoint', 'kind', 'from', 'to', 'cause', 'reason'];

/** How many alike events one bucket has. */
export interface Tally extends Pick<TimelineEvent, 'from' | 'to' | 'cause'> {
  bucket: number;
  count: number;
}

function storable<Text extends string | null>(text: Text): Text {
  return (text === null ? null : shorten(printable(text), MAX_TEXT_LENGTH)) as Text;
}

@Injectable()
export class TimelineRepository {
  constructor(
    private readonly database: Database,
    @Inject(TREE_ID) private readonly treeId: string,
  ) {}

  /** Safe to repeat. The events go first: after a crash in between, the next leader finds them again. */
  async append(events: readonly Transition[]): Promise<void> {
    const { treeId } = this;
    const { source } = this.database;
    const rows = events.map(({ id, time, kind, from, to, cause, ...event }) => {
      const [service, instanceId] = [event.service, event.instanceId].map(storable);
      const [endpoint, reason] = [event.endpoint, event.reason].map(storable);
      const search = [`${service}/${instanceId}`, endpoint, cause, reason].join('\n').toLowerCase();
      return { id, treeId, time, service, instanceId, endpoint, kind, from, to, cause, reason, search };
    });
    await insertMissing(source, TimelineEntity, rows);

    const last = [
      ...new Map(events.map(({ service, instanceId, state }) => [digest(treeId, service, instanceId), state])),
    ];
    const present = last.flatMap(([id, state]) => (state ? [{ id, treeId, state: JSON.stringify(state) }] : []));
    const gone = last.flatMap(([id, state]) => (state ? [] : [id]));
    if (present.length > 0) await source.manager.upsert(TimelineStateEntity, present, ['id']);
    if (gone.length > 0) await source.manager.delete(TimelineStateEntity, { id: In(gone) });
  }

  /** In parts, since SQLite holds up the whole process while it reads. */
  async *states(): AsyncGenerator<Recorded[]> {
    for (let after = ''; ;) {
      const rows = await this.database.source
        .createQueryBuilder(TimelineStateEntity, 'kept')
        .select('kept.id', 'id')
        .addSelect('kept.state', 'state')
        .where('kept.treeId = :treeId AND kept.id > :after', { treeId: this.treeId, after })
        .orderBy('kept.id')
        .limit(STATES_PER_READ)
        .getRawMany<{ id: string; state: string }>();
      if (rows.length === 0) return;
      yield rows.map(({ state }) => JSON.parse(state) as Recorded);
      after = rows[rows.length - 1].id;
    }
  }

  async list(query: TimelineQuery, services: string[] | null = null): Promise<Page<TimelineEvent>> {
    const rows = this.rows(query, services);
    if (query.since) rows.andWhere('event.time >= :since', { since: Date.parse(query.since) });
    if (query.until) rows.andWhere('event.time < :until', { until: Date.parse(query.until) });
    const { items, total } = await pageOfRows<TimelineEvent>(this.database, rows, FIELDS, query, ['time', 'sequence']);
    return { items: items.map((event) => ({ ...event, time: new Date(Number(event.time)).toISOString() })), total };
  }

  /** Bucket 0 begins at `start`. */
  async tallies(services: string[] | null, start: number, bucketMs: number): Promise<Tally[]> {
    const query = this.rows({}, services)
      .select(`(event.time - ${start}) / ${bucketMs}`, 'bucket')
      .addSelect('event.from', 'from')
      .addSelect('event.to', 'to')
      .addSelect('event.cause', 'cause')
      .addSelect('COUNT(*)', 'count')
      .andWhere('event.time >= :start', { start })
      .groupBy('1, 2, 3, 4');
    return (await this.database.scan<Tally>(query)).map((tally) => ({
      ...tally,
      bucket: Number(tally.bucket),
      count: Number(tally.count),
    }));
  }

  /** Deletes some of the events from before this time, or beyond the newest `maxRows`. Gives whether there were any. */
  async prune(before: number, maxRows: number): Promise<boolean> {
    const { manager } = this.database.source;
    const newest = Number(await manager.maximum(TimelineEntity, 'sequence'));
    const all = manager.createQueryBuilder(TimelineEntity, 'event');
    for (const expired of [
      this.rows({}).andWhere('event.time < :before', { before }),
      all.where('event.sequence <= :last', { last: newest - maxRows }),
    ]) {
      const rows = await expired
        .select('event.sequence', 'sequence')
        .limit(ROWS_PER_DELETE)
        .getRawMany<{ sequence: number }>();
      if (rows.length === 0) continue;
      await manager.delete(TimelineEntity, { sequence: In(rows.map(({ sequence }) => sequence)) });
      return true;
    }
    return false;
  }

  private rows(
    filter: Pick<TimelineQuery, 'service' | 'instanceId' | 'kind' | 'cause'>,
    services: string[] | null = null,
  ): SelectQueryBuilder<TimelineEntity> {
    const rows = this.database.source.createQueryBuilder(TimelineEntity, 'event').where({ treeId: this.treeId });
    if (services) rows.andWhere({ service: In(services.map(storable)) });
    for (const field of ['service', 'instanceId', 'kind', 'cause'] as const) {
      const value = filter[field];
      if (value !== undefined) rows.andWhere(`event.${field} = :${field}`, { [field]: storable(value) });
    }
    return rows;
  }
}
