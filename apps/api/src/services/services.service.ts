import { Injectable } from '@nestjs/common';
import type {
  Consumer,
  ConsumerQuery,
  Instance,
  InstanceMatch,
  InstanceQuery,
  InstanceSearch,
  Service,
  ServiceQuery,
} from '@quorate/contract';
import { DUBBO_ROOT } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ApiProblem, shorten } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { iso } from './instance-row';
import { matchesIn, searchInstances } from './instance-search';
import { Registry } from './registry';

export function noSuchInstance(service: string, id: string): ApiProblem {
  return new ApiProblem('not-found', `${shorten(service)} has no instance ${shorten(id)}.`);
}

/** A service's znode comes and goes with its instances, so its lists take an unknown name for one that has none. */
@Injectable()
export class ServicesService {
  constructor(private readonly registry: Registry) {}

  async list(caller: Caller, { status, troubled, ...query }: ServiceQuery): Promise<Page<Service>> {
    const services = Array.from((await this.registry.current()).values(), ({ summary }) => summary);
    const isWanted = (service: Service): boolean =>
      caller.mayReadService(service.name) &&
      (!status || service[status] > 0) &&
      (troubled === undefined || troubled === service.trouble > 0);
    return pageOf(services.filter(isWanted), query, ({ name }) => [name]);
  }

  async get(name: string): Promise<Service> {
    const service = (await this.registry.current()).get(name);
    if (!service) throw new ApiProblem('not-found', `No service is registered as ${shorten(name)}.`);
    return service.summary;
  }

  async listInstances(name: string, { status, q, ...query }: InstanceQuery): Promise<Page<Instance>> {
    const service = (await this.registry.current()).get(name);
    return pageOf(
      service ? matchesIn(service, status && [status], q) : [],
      query,
      () => [],
      query.sort === 'address' ? 'port' : undefined,
    );
  }

  async getInstance(name: string, id: string): Promise<Instance> {
    const row = (await this.registry.current()).get(name)?.rows.get(id);
    if (!row) throw noSuchInstance(name, id);
    return row.instance;
  }

  async search(caller: Caller, query: InstanceSearch): Promise<Page<InstanceMatch>> {
    await this.registry.current();
    return searchInstances(
      this.registry.inOrder.filter(({ name }) => caller.mayReadService(name)),
      query,
    );
  }

  async listConsumers(service: string, query: ConsumerQuery): Promise<Page<Consumer>> {
    const consumers = Array.from(
      (await this.registry.current()).get(service)?.view?.consumers ?? [],
      ([path, { id, name, host, sessionId, since }]): Consumer => {
        const kind = path.startsWith(`${DUBBO_ROOT}/`) ? 'dubbo2' : 'sdk';
        return { id, service, kind, app: name, address: host, sessionId, since: iso(since) };
      },
    );
    return pageOf(consumers, query, ({ app, address, sessionId }) => [app, address, sessionId]);
  }
}
