import { connect } from '@quorate/client';
import type { Engine } from '@quorate/contract';
import { startPlatform } from '../support/platform';
import type { TestServer } from '../support/test-server';
import { describeChecks } from './api-checks';
import { describeEcosystem } from './api-ecosystem';
import type { Stage } from './api-instances';
import { describeOperator } from './api-operator';
import { describeTimeline } from './api-timeline';

/** Statuses, their causes and their effects, on either kind of server. */
export function describeHealth(engine: Engine, startServer: () => Promise<TestServer>): void {
  const stage = {} as Stage;
  let server: TestServer;

  beforeAll(async () => {
    server = await startServer();
    stage.platform = await startPlatform({ connect: server.connectString });
    stage.client = await connect(server.connectString, { sessionTimeoutMs: 60_000 });
  });

  afterAll(async () => {
    await Promise.all([stage.client?.close(), stage.platform?.stop()]);
    await server?.stop();
  });

  describe('an operator', () => describeOperator(stage));
  describe('checks', () => describeChecks(stage));
  describe('the timeline', () => describeTimeline(engine, stage));
  describe('the ecosystem', () => describeEcosystem(stage));
}
