import { formatAddress } from '@quorate/client';
import type { Instance, ServiceView } from '@quorate/sdk';
import { counted } from '../terminal';

export type InstanceDescription = Omit<Instance, 'declared' | 'suspicion' | 'registeredAt'> & { registeredAt: string };

/** The fields that `--json` promises, whatever else the SDK keeps. */
export function describeInstance(instance: Instance): InstanceDescription {
  const { service, id, address, port, secure, status, cause, reason, weight, metadata, flavour, sessionId } = instance;
  const facts = { service, id, address, port, secure, status, cause, reason, weight, metadata, flavour, sessionId };
  return { ...facts, path: instance.path, registeredAt: new Date(instance.registeredAt).toJSON() };
}

export function endpointOf({ address, port }: Pick<Instance, 'address' | 'port'>): string {
  return formatAddress({ host: address, port });
}

/** Without Spring Cloud's status, which says UP even of an instance that is draining. */
export function metadataOf({ metadata }: Pick<Instance, 'metadata'>): string {
  return Object.entries(metadata)
    .filter(([key]) => key !== 'instance_status')
    .map(([key, value]) => `${key}=${value}`)
    .join();
}

export function warningsOf({ problems, flavours }: ServiceView): string[] {
  return [
    ...(problems.size > 0 ? [`${counted(problems.size, 'registration')} cannot be read`] : []),
    ...(flavours.length > 1 ? [`mixes ${flavours.join(' and ')}`] : []),
  ];
}

export function inOrder<Value>(map: ReadonlyMap<string, Value>): Value[] {
  return [...map.keys()].sort().map((key) => map.get(key)!);
}
