import { Injectable, Scope, type Type } from '@nestjs/common';
import { ConfigModule, ConfigService } from '@nestjs/config';
import { Test } from '@nestjs/testing';
import {
  LiveConfig,
  LOCAL_CONFIG,
  OnConfigChange,
  QuorateModule,
  type QuorateModuleOptions,
  withLiveConfig,
} from '@quorate/nestjs';
import { z } from 'zod';
import { useServer } from '../suites/harness';
import { ORDERS, Publisher } from '../suites/sdk-publisher';
import { startExample } from '../support/example';
import { tempDir } from '../support/files';
import { startQuorumServer } from '../support/server';
import { waitUntil } from '../support/wait';

const harness = useServer(startQuorumServer);

function compile(providers: Type[], options: Partial<QuorateModuleOptions> = {}) {
  const own = () => ({ local: 'own', db: { host: 'own' } });
  const imports = [
    withLiveConfig(ConfigModule.forRoot({ isGlobal: true, ignoreEnvFile: true, load: [own] })),
    QuorateModule.forRoot({
      connect: harness.connectString(),
      service: 'orders',
      register: false,
      cacheDir: false,
      ...options,
    }),
  ];
  return Test.createTestingModule({ imports, providers }).compile();
}

@Injectable()
class Pool {
  readonly firstSize: unknown;
  readonly calls: unknown[] = [];

  constructor(private readonly config: ConfigService) {
    this.firstSize = config.get('db.size');
  }

  @OnConfigChange('db')
  resize(_, { keys }) {
    this.calls.push([keys, this.config.get('db.size')]);
  }
}

it('feeds ConfigService before any provider is made, and calls the handlers of the keys that change', async () => {
  const publisher = await Publisher.on(harness);
  await publisher.release({ orders: { 'db.size': '1', 'db.host': 'live', 'hosts[0]': 'a', token: { secret: 's' } } });
  const schema = z.object({ db: z.object({ size: z.coerce.number() }) });
  const app = await compile([Pool], { schema, credential: ORDERS.text });
  harness.cleanUp(() => app.close());
  const [pool, service, config] = [app.get(Pool), app.get(ConfigService), app.get(LiveConfig)];
  expect(pool.firstSize).toBe(1);
  expect(['db.host', 'hosts', 'token', 'local'].map((key) => service.getOrThrow(key))).toEqual([
    'live',
    ['a'],
    's',
    'own',
  ]);
  expect([service.get('missing', 7), process.env.token]).toEqual([7, undefined]);

  const release = async (values: Record<string, string | null>) => {
    const { orders } = config.current.revisions;
    await publisher.release({ orders: values });
    await waitUntil('it arrives', () => config.current.revisions.orders > orders);
  };
  // Between the constructors and the start (complaint 11).
  await release({ 'db.size': '2' });
  await app.init();
  await release({ dbx: 'another key' });
  await release({ 'db.size': '3', 'db.host': null });
  expect(pool.calls).toEqual([
    [['db.size'], 2],
    [['db.host', 'db.size'], 3],
  ]);
  expect(service.get('db.host')).toBe('own');
});

it("gives no value of ConfigService's own in place of a secret that is withheld", async () => {
  await (await Publisher.on(harness)).release({ orders: { local: { secret: 's' } } });
  const app = await (await compile([])).init();
  harness.cleanUp(() => app.close());
  expect(() => app.get(ConfigService).get('local')).toThrow('is a secret');
});

it("takes its own options from ConfigService's local sources", async () => {
  const load = [() => ({ ensemble: harness.connectString() })];
  const useFactory = (local: ConfigService) => ({
    connect: local.get('ensemble'),
    service: 'orders',
    register: false as const,
  });
  const imports = [
    withLiveConfig(ConfigModule.forRoot({ isGlobal: true, ignoreEnvFile: true, load })),
    QuorateModule.forRootAsync({ inject: [LOCAL_CONFIG], useFactory }),
  ];
  const app = await Test.createTestingModule({ imports }).compile();
  harness.cleanUp(() => app.close());
  expect(app.get(LiveConfig).stale).toBe(false);
});

it('refuses a handler that has no one instance to call', async () => {
  @Injectable({ scope: Scope.REQUEST })
  class PerRequest {
    @OnConfigChange()
    handle() {}
  }
  const app = await compile([PerRequest]);
  harness.cleanUp(() => app.get(QuorateModule).onApplicationShutdown());
  await expect(app.init()).rejects.toThrow('PerRequest.handle needs a singleton');
});

it('runs the example through a release that it rejects, and starts it again while the ensemble is down', async () => {
  const publisher = await Publisher.on(harness);
  await publisher.release({ orders: { retries: '5', token: { secret: 's' } } });
  const cache = tempDir('config');
  harness.cleanUp(cache.remove);
  const proxy = await harness.proxy();
  const env = { QUORATE_CACHE_DIR: cache.path, QUORATE_CREDENTIAL: ORDERS.text };
  const example = await startExample({ connectString: harness.connectString(proxy), env });
  harness.cleanUp(example.kill);
  await publisher.release({ orders: { retries: 'many' } });
  await publisher.untilAcks([{ id: example.id, rejected: { reason: expect.stringMatching(/^retries: /) } }]);
  expect(await (await fetch(example.url)).json()).toMatchObject({ retries: 5, stale: true });
  expect(await example.config()).toEqual({ retries: '5' });
  await example.stop();

  proxy.cut('partition');
  const options = { connect: harness.connectString(proxy), connectTimeoutMs: 50, onError: () => undefined };
  const register = { port: 80 };
  const app = await (
    await compile([], { ...options, register, lingerMs: 0, cacheDir: cache.path, credential: ORDERS.text })
  ).init();
  harness.cleanUp(() => app.close());
  expect([app.get(LiveConfig).stale, app.get(ConfigService).get('retries')]).toEqual([true, '5']);
  proxy.cut();
  await waitUntil('it registers', async () => (await harness.admin.getChildren('/services/orders')).length === 1);
});
