import { Injectable } from '@nestjs/common';
import type { Instance, Service, TargetGroup, TargetQuery } from '@quorate/contract';
import { SERVICES_ROOT } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ApiProblem } from '../http/api-problem';
import { endpointOf } from '../services/instance-row';
import { Registry } from '../services/registry';
import type { ServiceEntry } from '../services/service-entry';

const [OPEN, CLOSE] = ['[', ']'].map((text) => Buffer.from(text));

/** Every readable instance, whatever its status: one that is left out while it is down would raise no alert. */
@Injectable()
export class Targets {
  /** A service's groups, each after a comma. Each change gives a service a new summary. */
  private readonly encoded = new WeakMap<Service, Buffer>();

  constructor(private readonly registry: Registry) {}

  /** The pieces of the JSON, which all answers share: joining them would take longer than sending them. */
  async asJson(caller: Caller, { service }: TargetQuery): Promise<Buffer[]> {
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
    return [OPEN, ...parts.map((part, index) => (index === 0 ? part.subarray(1) : part)), CLOSE];
  }

  private encode({ summary, rows }: ServiceEntry): Buffer {
    let encoded = this.encoded.get(summary);
    if (encoded === undefined) {
      const groups = [...rows.values()].flatMap(({ instance }) => groupsOf(instance));
      encoded = Buffer.from(groups.map((group) => `,${JSON.stringify(group)}`).join(''));
      this.encoded.set(summary, encoded);
    }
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
