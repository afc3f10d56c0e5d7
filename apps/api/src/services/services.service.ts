import { Injectable } from '@nestjs/common';
import type { Instance, InstanceQuery, Service, ServiceQuery } from '@quorate/contract';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { Registry } from './registry';

@Injectable()
export class ServicesService {
  constructor(private readonly registry: Registry) {}

  async list({ status, ...query }: ServiceQuery): Promise<Page<Service>> {
    const services = Array.from((await this.registry.current()).values(), ({ summary }) => summary);
    return pageOf(
      services.filter((service) => !status || service[status] > 0),
      query,
      ({ name }) => [name],
    );
  }

  async get(name: string): Promise<Service> {
    const service = (await this.registry.current()).get(name);
    if (!service) throw new ApiProblem('not-found', `No service is registered as ${name}.`);
    return service.summary;
  }

  /** A service's znode comes and goes with its instances, so an unknown name is a service that has none. */
  async listInstances(name: string, { status, ...query }: InstanceQuery): Promise<Page<Instance>> {
    const instances = [...((await this.registry.current()).get(name)?.instances.values() ?? [])];
    return pageOf(
      instances.filter((instance) => !status || instance.status === status),
      query,
      ({ id, address, port, sessionId, metadata }) => [
        id,
        address && `${address}:${port}`,
        sessionId,
        ...Object.entries(metadata).map(([key, value]) => `${key}=${value}`),
      ],
    );
  }
}
