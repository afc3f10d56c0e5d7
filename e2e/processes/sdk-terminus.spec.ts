import { HealthCheckService, HealthIndicatorService, TerminusModule } from '@nestjs/terminus';
import { Test } from '@nestjs/testing';
import { QuorateModule } from '@quorate/nestjs';
import { useServer } from '../suites/harness';
import { untilStatuses } from '../suites/sdk-statuses';
import { startQuorumServer } from '../support/server';

const harness = useServer(startQuorumServer);

it("reports the outcome of Terminus's indicators, by name and without their messages", async () => {
  let isUp = true;
  const quorateModule = QuorateModule.forRootAsync({
    imports: [TerminusModule.forRoot({ logger: false })],
    inject: [HealthCheckService, HealthIndicatorService],
    useFactory: (health: HealthCheckService, indicators: HealthIndicatorService) => {
      const database = () => (isUp ? indicators.check('database').up() : indicators.check('database').down('pw=1'));
      const healthCheck = () => health.check([database, () => indicators.check('disk').up()]);
      const register = { id: 'a', port: 8080, healthCheck, healthIntervalMs: 200 };
      return { connect: harness.connectString(), service: 'orders', lingerMs: 0, register };
    },
  });
  const app = await (await Test.createTestingModule({ imports: [quorateModule] }).compile()).init();
  harness.cleanUp(() => app.close());
  const list = await (await harness.sdk()).discover('orders');
  await untilStatuses(list, { a: 'up' });
  isUp = false;
  await untilStatuses(list, { a: 'unhealthy' });
  expect(list.all).toMatchObject([{ cause: 'self', reason: 'Down: database' }]);
  isUp = true;
  await untilStatuses(list, { a: 'up' });
});
