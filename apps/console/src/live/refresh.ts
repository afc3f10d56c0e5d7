import type { LiveEvent } from '@quorate/contract';
import type { Query, QueryClient } from '@tanstack/react-query';
import type { QueryKey, Subject } from '../api/queries';

export type ChangeEvent = Exclude<LiveEvent, { topic: 'status' }>;

const subjectsByTopic: Record<ChangeEvent['topic'], Subject[]> = {
  services: ['services', 'instances', 'matches', 'overrides', 'consumers', 'check', 'overview', 'sessions'],
  timeline: ['timeline'],
  config: ['config', 'releases', 'keys', 'drafts', 'proposals', 'acks', 'overview'],
  acks: ['acks'],
  proposals: ['proposals', 'drafts'],
  audit: ['audit', 'releases', 'identity', 'users', 'tokens', 'credentials', 'webhooks'],
  sessions: ['sessions'],
  ensemble: ['ensemble'],
};

function concerns(event: ChangeEvent, [subject, , params]: QueryKey): boolean {
  if (!subjectsByTopic[event.topic].includes(subject)) return false;
  const parent = params?.meta?.parent;
  return parent === undefined || !('names' in event) || event.names.includes(parent);
}

/**
 * Reads again what an event concerns. A read that is under way may predate the change, so another follows it.
 * Cancelling it instead would show nothing at all while events come faster than answers.
 */
export class Refresher {
  private readonly overtaken = new WeakSet<Query>();

  constructor(private readonly client: QueryClient) {
    client.getQueryCache().subscribe((event) => {
      const query = event.query as Query;
      if (query.state.fetchStatus === 'idle' && this.overtaken.delete(query)) queueMicrotask(() => this.reread(query));
    });
  }

  /** Without an event, everything is read again. */
  refresh(event?: ChangeEvent): void {
    for (const query of this.client.getQueryCache().getAll()) {
      if (!event || concerns(event, query.queryKey as QueryKey)) this.reread(query);
    }
  }

  private reread(query: Query): void {
    if (query.state.fetchStatus === 'fetching') this.overtaken.add(query);
    // react-admin caches each row of a list as a query of its own, and each call below looks through them all.
    else if (!query.isActive()) query.invalidate();
    else void this.client.invalidateQueries({ predicate: (other) => other === query });
  }
}
