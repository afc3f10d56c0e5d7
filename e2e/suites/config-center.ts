import { Quorate } from '@quorate/sdk';
import { type Platform, startPlatform } from '../support/platform';
import type { TestServer } from '../support/test-server';
import { describeApprovals } from './config-center-approvals';
import { describeEditing } from './config-center-editing';
import { describeRollout } from './config-center-rollout';
import { describeSafety } from './config-center-safety';

export interface ConfigCenter {
  platform: Platform;
  /** Publishes on the newest revision, and gives the release. */
  release(context: string, request: object);
  values(context: string): Promise<Record<string, string>>;
  /** An SDK connection that ends with the suite. */
  connect(options?: object): Promise<Quorate>;
}

/** The config center's workflow through the API, on either kind of server. */
export function describeConfigCenter(startServer: () => Promise<TestServer>): void {
  let server: TestServer;
  const connections: Quorate[] = [];
  const center: ConfigCenter = {
    platform: undefined as never,
    async release(context, request) {
      const baseRevision = (await center.platform.request(`/config/${context}`)).body.revision ?? 0;
      return center.platform.change('POST', `/config/${context}/releases`, { baseRevision, ...request });
    },
    values: async (context) => (await center.platform.get(`/config/${context}`)).values,
    async connect(options) {
      connections.push(await Quorate.connect({ connect: server.connectString, cacheDir: false, ...options }));
      return connections.at(-1)!;
    },
  };

  beforeAll(async () => {
    server = await startServer();
    center.platform = await startPlatform({ connect: server.connectString });
  });

  afterAll(async () => {
    await Promise.all(connections.map((connection) => connection.close()));
    await center.platform?.stop();
    await server?.stop();
  });

  describeEditing(center);
  describeApprovals(center);
  describeSafety(center);
  describeRollout(center);
}
