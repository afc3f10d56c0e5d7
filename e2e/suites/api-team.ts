import type { Engine } from '@quorate/contract';
import { type Platform, startPlatform } from '../support/platform';
import type { TestServer } from '../support/test-server';
import { describeAudit } from './api-audit';
import { describeCredentials } from './api-credentials';
import { describeOperating } from './api-operating';
import { describePeople } from './api-people';

/** Access control and the operator's routes, on either kind of server and database. */
export function describeTeam(engine: Engine, startServer: () => Promise<TestServer>): void {
  const stage = {} as { platform: Platform };
  let server: TestServer;

  beforeAll(async () => {
    server = await startServer();
    stage.platform = await startPlatform({ connect: server.connectString, args: ['--trusted-networks', 'none'] });
  });

  afterAll(async () => {
    await stage.platform?.stop();
    await server?.stop();
  });

  describe('people', () => describePeople(stage));
  // Its last test restarts the platform, trusting loopback.
  describe('a credential', () => describeCredentials(engine, stage));
  describe('an operator', () => describeOperating(engine, stage));
  describe('the audit log', () => describeAudit(stage));
}
