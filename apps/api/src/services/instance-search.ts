import type { Instance, InstanceMatch, InstanceSearch, InstanceStatus, Service } from '@quorate/contract';
import { compareText, firstOf, type Page } from '../http/paging';
import type { ServiceEntry } from './service-entry';

const WORST_FIRST: InstanceStatus[] = ['unhealthy', 'suspect', 'draining', 'up'];

/** By a service's summary, which each change replaces. One long text is searched far faster than many short ones. */
const texts = new WeakMap<Service, string>();

function textOf({ summary, rows }: ServiceEntry): string {
  const text = texts.get(summary) ?? Array.from(rows.values(), (row) => row.text).join('\n');
  texts.set(summary, text);
  return text;
}

/** The instances of one service that have one of these statuses, if any is given, and contain the text. */
export function matchesIn(
  service: ServiceEntry,
  statuses: readonly InstanceStatus[] | undefined,
  q: string | undefined,
): Instance[] {
  const matches: Instance[] = [];
  if (statuses?.every((status) => service.summary[status] === 0)) return matches;
  const wanted = q?.trim().toLowerCase();
  if (wanted && !textOf(service).includes(wanted)) return matches;
  for (const { instance, text } of service.rows.values()) {
    if ((!statuses || statuses.includes(instance.status)) && (!wanted || text.includes(wanted))) matches.push(instance);
  }
  return matches;
}

/** `services` are in the order of their names. So all matches are counted, but only those near the page are sorted. */
export function searchInstances(
  services: readonly ServiceEntry[],
  { page, perPage, sort, order, status, q }: InstanceSearch,
): Page<InstanceMatch> {
  const directed = <Item>(list: readonly Item[]): readonly Item[] => (order === 'asc' ? list : list.toReversed());
  const byId = (a: Instance, b: Instance): number =>
    (order === 'asc' ? 1 : -1) * (compareText(a.id, b.id) || (a.id < b.id ? -1 : 1));
  const statuses = WORST_FIRST.filter((each) => !status || (status === 'not-up' ? each !== 'up' : each === status));
  const groups = sort === 'status' ? directed(statuses).map((each) => [each]) : [status && statuses];

  const [start, end] = [(page - 1) * perPage, page * perPage];
  const items: InstanceMatch[] = [];
  let total = 0;
  for (const group of groups) {
    for (const service of directed(services)) {
      const found = q ? matchesIn(service, group, q) : undefined;
      const count = found?.length ?? (group ?? WORST_FIRST).reduce((sum, each) => sum + service.summary[each], 0);
      if (total < end && total + count > start) {
        const matches = found ?? matchesIn(service, group, q);
        for (const instance of firstOf(matches, end - total, byId).slice(Math.max(0, start - total))) {
          items.push({ ...instance, id: `${service.name}/${instance.id}`, instanceId: instance.id });
        }
      }
      total += count;
    }
  }
  return { items, total };
}
