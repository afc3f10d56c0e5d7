import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Client, type CreateOptions, ensurePath } from '@quorate/client';
import type { Platform } from '../support/platform';
import { waitUntil } from '../support/wait';

export const SPRING = 'org.springframework.cloud.zookeeper.discovery.ZookeeperInstance';
export const DUBBO = 'org.apache.dubbo.registry.zookeeper.ZookeeperInstance';

/** What the tests of one platform share. It is filled in before the first of them. */
export interface Stage {
  platform: Platform;
  /** Anonymous, like a stock client. */
  client: Client;
}

/** A registration as a stock client writes it. */
export function stockJson(port: number, metadata: object = { instance_status: 'UP' }, payloadClass = SPRING): string {
  return JSON.stringify({ address: '127.0.0.1', port, payload: { '@class': payloadClass, metadata } });
}

export async function put(client: Client, path: string, data: string, options: CreateOptions = {}): Promise<void> {
  await ensurePath(client, path.slice(0, path.lastIndexOf('/')));
  await client.create(path, data, { ephemeral: true, ...options });
}

/** Waits until stock consumers read these values of `enabled` and `instance_status` in an instance's node. */
export async function stockSees(client: Client, instance: string, enabled: boolean, status: string): Promise<void> {
  await waitUntil(`${instance} is rewritten`, async () => {
    const json = JSON.parse((await client.getData(`/services/${instance}`)).data.toString());
    expect([json.enabled ?? true, json.payload.metadata.instance_status]).toEqual([enabled, status]);
    return true;
  });
}

/** A loopback HTTP server for checks to go to. */
export async function startBackend() {
  const server = createServer((request, response) => {
    backend.requests.push(request.url!);
    response.writeHead(backend.status).end('a private body');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const backend = {
    port: (server.address() as AddressInfo).port,
    status: 200,
    requests: [] as string[],
    stop: async () => void (server.listening && (await once(server.close(), 'close'))),
  };
  return backend;
}
export type Backend = Awaited<ReturnType<typeof startBackend>>;

/** Oldest first, each as "kind status cause". */
export async function historyOf(platform: Platform, service: string, id: string): Promise<string[]> {
  const events = await platform.get(`/timeline?service=${service}&instanceId=${id}&order=asc`);
  return events.map(({ kind, to, cause }: Record<string, string>) => [kind, to, cause].filter(Boolean).join(' '));
}
