import { Injectable } from '@nestjs/common';
import type { Acl, NodeData } from '@quorate/client';
import type { Instance, InstanceFields, NewInstance } from '@quorate/contract';
import {
  checkRegisterOptions,
  encodeInstance,
  instancePath,
  keepingRewrite,
  parseInstance,
  SERVICES_ROOT,
} from '@quorate/sdk';
import { AuditedWriter, type Edit, type Subject } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { ApiProblem, shorten } from '../http/api-problem';
import { aclOf, Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { endpointOf } from './instance-row';
import { Registry } from './registry';
import { noSuchInstance, ServicesService } from './services.service';

/** Every consumer reads every instance, so a registration has to stay small. */
const MAX_NODE_BYTES = 64 * 1024;

/** Instances that cannot register themselves. No session keeps them, so only a check can tell that one is down. */
@Injectable()
export class PersistentInstances {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly registry: Registry,
    private readonly services: ServicesService,
    private readonly writer: AuditedWriter,
  ) {}

  async add(caller: Caller, service: string, { id: givenId, ...fields }: NewInstance): Promise<Instance> {
    const id = givenId || `${endpointOf(fields)}`;
    const data = encode(service, id, fields, Date.now());
    const flavours = (await this.registry.current()).get(service)?.summary.flavours ?? [];
    if (flavours.length > 0 && !flavours.includes('spring')) {
      throw new ApiProblem(
        'conflict',
        `The instances of ${shorten(service)} have the flavour ${flavours.join(' and ')}, and their consumers cannot ` +
          "use Spring Cloud's, which a persistent instance has. Add it under another service name.",
      );
    }
    await this.writer.change(caller, this.subject(service, id), (node) => {
      if (node)
        throw new ApiProblem(
          'conflict',
          `${shorten(service)} has an instance ${shorten(id)} already. Choose another id.`,
        );
      return {
        data,
        action: 'instance.add',
        summary: `Added ${endpointOf(fields)}`,
        before: undefined,
        after: flatten(fields),
      };
    });
    return this.services.getInstance(service, id);
  }

  async edit(caller: Caller, service: string, id: string, fields: InstanceFields): Promise<Instance> {
    const { path } = await this.services.getInstance(service, id);
    await this.writer.change(caller, this.subject(service, id, path), (node) => {
      assertPersistent(service, id, node);
      const old = parseInstance(service, id, node);
      if ('problem' in old || old.flavour !== 'spring') {
        throw new ApiProblem(
          'conflict',
          `Another tool wrote ${shorten(id)}, and an edit would lose what it holds. Change it there, or remove it.`,
        );
      }
      const data = keepingRewrite(encode(service, id, fields, old.registeredAt), node.data);
      const stored = parseInstance(service, id, { ...node, data: Buffer.from(data) });
      const [before, after] = [flatten(old), flatten('problem' in stored ? fields : stored)];
      return data === node.data.toString()
        ? null
        : { data, action: 'instance.edit', summary: `Edited ${endpointOf(fields)}`, before, after };
    });
    return this.services.getInstance(service, id);
  }

  async remove(caller: Caller, service: string, id: string): Promise<void> {
    const instance = await this.services.getInstance(service, id);
    await this.writer.change(caller, this.subject(service, id, instance.path), (node) => {
      assertPersistent(service, id, node);
      const summary = `Removed ${endpointOf(instance) ?? 'an unreadable registration'}`;
      return { data: null, action: 'instance.remove', summary, before: flatten(instance), after: undefined };
    });
  }

  private subject(service: string, id: string, path = instancePath(service, id)): Subject {
    return { path, target: `${service}/${id}`, acl: () => this.newAcl(path) };
  }

  /** In a registry that others set up, whoever may use its root may use this instance. */
  private async newAcl(path: string): Promise<Acl[]> {
    const root = await aclOf(this.link.client, SERVICES_ROOT);
    return this.acls.isOwn(root) ? this.acls.at(path) : [...this.acls.private, ...root];
  }
}

function assertPersistent(service: string, id: string, node: NodeData | undefined): asserts node {
  if (!node) throw noSuchInstance(service, id);
  if (node.stat.ephemeralOwner === 0n) return;
  throw new ApiProblem(
    'conflict',
    `${shorten(id)} has registered itself, and would do so again. Drain it, or stop it.`,
  );
}

function encode(service: string, id: string, fields: InstanceFields, registeredAt: number): string {
  for (const [field, option] of Object.entries({ id: { id }, address: { address: fields.address } })) {
    try {
      checkRegisterOptions({ service, ...option });
    } catch (error) {
      throw ApiProblem.invalid([{ field, message: shorten((error as Error).message) }]);
    }
  }
  const data = encodeInstance({ service, id, ...fields, registeredAt }, { persistent: true });
  if (Buffer.byteLength(data) <= MAX_NODE_BYTES) return data;
  throw ApiProblem.invalid([{ field: 'metadata', message: `must take less than ${MAX_NODE_BYTES / 1024} KiB in all` }]);
}

function flatten({ address, port, secure, metadata }: Pick<Instance, keyof InstanceFields>): Edit['before'] {
  const entries = Object.entries(metadata).map(([key, value]) => [`metadata.${key}`, value] as const);
  return { address, port, secure, ...Object.fromEntries(entries) };
}
