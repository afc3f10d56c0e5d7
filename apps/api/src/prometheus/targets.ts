import { Injectable } from '@nestjs/common';
import type { Instance, Service, TargetGroup, TargetQuery } from '@quorate/contract';
import { SERVICES_ROOT } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ApiProblem } from '../http/api-problem';
import { endpointOf } from '../services/instance-row';
import { Registry } from '../services/registry';
import type { ServiceEntry } from '../services/service-entry';

const [OPEN, COMMA, CLOSE] = ['[', ',', ']'].map((text) => Buffer.from(text));

/** Every readable instance, whatever its status: one that is left out while it is down would raise no alert. */
@Injectable()
export class Targets {
  /** A service's groups, without the brackets. Each change gives a service a new summary. */
  private readonly encoded = new WeakMap<Service, Buffer>();

  constructor(private readonly registry: Registry) {}

  async asJson(caller: Caller, { service }: TargetQuery): Promise<Buffer> {
    await this.registry.current();
    // Prometheus keeps its targets after an error, and drops them all for an empty list.
    if (this.registry.denied.has(SERVICES_ROOT)) {
      throw new ApiProblem(
        'unavailable',
        `The ACL of ${SERVICES_ROOT} shuts the platform out. The overview has the cure.`,
      );
    }
    const wanted = service === undefined ? undefined : new Set([service].flat());
    const parts = this.registry.inOrder
      .filter(({ name }) => caller.mayReadService(name) && (wanted?.has(name) ?? true))
      .map((entry) => this.encode(entry))
      .filter(({ length }) => length > 0);
    return Buffer.concat([OPEN, ...parts.flatMap((part, index) => (index === 0 ? [part] : [COMMA, part])), CLOSE]);
  }

  private encode({ summary, rows }: ServiceEntry): Buffer {
    const encoded =
      this.encoded.get(summary) ??
      Buffer.from(JSON.stringify([...rows.values()].flatMap(({ instance }) => groupsOf(instance))).slice(1, -1));
    this.encoded.set(summary, encoded);
    return encoded;
  }
}

function groupsOf(instance: Instance): TargetGroup[] {
  const { service, id, status, flavour, secure, metadata } = instance;
  const endpoint = endpointOf(instance);
  if (endpoint === null || flavour === null) return [];
  const labels: TargetGroup['labels'] = {
    service,
    __meta_quorate_id: id,
    __meta_quorate_status: status,
    __meta_quorate_flavour: flavour,
  };
  if (secure) labels.__scheme__ = 'https';
  // One label name that Prometheus does not accept would fail the whole list.
  for (const [key, value] of Object.entries(metadata))
    labels[`__meta_quorate_metadata_${key.replace(/\W/gu, '_')}`] = value;
  return [{ targets: [endpoint], labels }];
}
