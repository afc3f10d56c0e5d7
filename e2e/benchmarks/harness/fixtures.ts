import { type Client, ensurePath } from '@quorate/client';
import { encodeInstance } from '@quorate/sdk';
import { range } from './timing';

type MetadataOf = (index: number) => Record<string, string>;

/** A persistent instance, so that it outlasts its client and a restart. Nothing ever dials its address. */
export function addInstance(client: Client, service: string, index: number, metadata = { zone: 'a' } as object) {
  const [id, address] = [crypto.randomUUID(), `10.0.${index >> 8}.${index & 255}`];
  const record = { service, id, address, port: 8080, secure: false, registeredAt: Date.now() };
  return client.create(`/services/${service}/${id}`, encodeInstance({ ...record, metadata: { ...metadata } }));
}

export async function addService(client: Client, service: string, instances: number, metadataOf?: MetadataOf) {
  await ensurePath(client, `/services/${service}`);
  await Promise.all(range(instances).map((index) => addInstance(client, service, index, metadataOf?.(index))));
}

export function configKeys(count: number, value: string): Record<string, string> {
  return Object.fromEntries(range(count).map((index) => [`group${index % 50}.key${index}`, `${value} of ${index}`]));
}
