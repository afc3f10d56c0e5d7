// Ten thousand SDKs with their default settings, each with an instance and watches, while their leader is killed.
import { loadavg } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '@quorate/client';
import { Quorate } from '@quorate/sdk';
import { waitUntil } from '../support/wait';
import type { Bench } from './harness/bench';
import { counted, elapsedMs, range, repeat } from './harness/timing';
import { type Cluster, quorate, withClusters } from './server/cluster';

const SERVICE_SIZE = 10;
const OPENED_AT_ONCE = 100;
const SIGNAL = '/signal';
const PATIENCE_MS = 60_000;

/** It registers in one service, follows the next, and watches a znode that all the others watch too. */
async function openApp(cluster: Cluster, index: number, services: number) {
  const sdk = await Quorate.connect({ connect: cluster.ensemble.connectString, cacheDir: false });
  const { client } = sdk;
  await sdk.register({ service: `service-${index % services}`, id: `${index}`, address: '10.0.0.1', port: 8080 });
  const list = await sdk.discover(`service-${(index + 1) % services}`);
  const app = { client, list, sessionId: client.sessionId, signals: 0 };
  await client.watch(SIGNAL, ({ type }) => type === 'dataChanged' && app.signals++);
  return app;
}

/** The zxid that created each instance, which changes if one is lost and registered again. */
async function readInstances({ ensemble }: Cluster, services: number): Promise<number[]> {
  const client = await connect(ensemble.connectString);
  await client.sync();
  const stats = await Promise.all(
    range(services * SERVICE_SIZE).map((index) => client.exists(`/services/service-${index % services}/${index}`)),
  );
  await client.close();
  return stats.map((stat) => stat?.czxid ?? NaN);
}

/** A process that gets too little of a busy machine cannot ping for all its clients. */
function usage(startMs: number): string {
  const { user, system } = process.cpuUsage();
  const [used, passed] = [(user + system) / 1e6, (performance.now() - startMs) / 1000].map((s) => s.toFixed(1));
  return `the clients have had ${used} s of processor time in ${passed} s, and ${Math.round(process.memoryUsage.rss() / 2 ** 20)} MB`;
}

export function run(bench: Bench): Promise<void> {
  const count = bench.size(10_000, 300);
  const services = count / SERVICE_SIZE;
  return withClusters([quorate()], 3, async ([cluster]) => {
    bench.section(`Three members, ${counted(count)} sessions with an instance and watches each`);
    const operator = await connect(cluster.ensemble.connectString);
    await operator.create(SIGNAL);
    const startMs = performance.now();
    const openWave = (wave: number) => {
      const opened = wave * OPENED_AT_ONCE;
      if (opened > 0 && opened % 1000 === 0) bench.progress(`${counted(opened)} sessions; ${usage(startMs)}`);
      return Promise.all(range(OPENED_AT_ONCE).map((at) => openApp(cluster, opened + at, services)));
    };
    const apps = (await repeat(count / OPENED_AT_ONCE, openWave)).flat();
    const untilAll = (what: string, holds: (app: (typeof apps)[number]) => boolean) =>
      waitUntil(what, () => apps.every(holds), PATIENCE_MS);
    const seeAllUp = () => untilAll('every list is whole', ({ list }) => list.up.length === SERVICE_SIZE);
    await seeAllUp();
    bench.record('Connect, register and subscribe', (count * 1000) / (performance.now() - startMs), '/s');
    bench.record('Resident memory of a member', cluster.residentMb(), 'MB');
    const before = await readInstances(cluster, services);

    const leader = await cluster.ensemble.leader();
    const moving = apps.filter(({ client }) => client.server?.port === leader.port);
    const backMs = await elapsedMs(async () => {
      await leader.kill();
      await untilAll(
        'all are connected',
        ({ client }) => client.state === 'connected' && client.server?.port !== leader.port,
      );
    });
    bench.record(`Leader killed, until its ${counted(moving.length)} clients are on other members`, backMs, 'ms');
    // A session that the new leader had not heard from would have expired by then.
    await pause(1.5 * operator.sessionTimeoutMs);

    const signalMs = await elapsedMs(async () => {
      await operator.setData(SIGNAL, 'now');
      await untilAll('all have heard', ({ signals }) => signals > 0);
    });
    bench.record('One change after that, until every session has heard', signalMs, 'ms');
    await seeAllUp();
    const after = await readInstances(cluster, services);
    const lost = {
      Sessions: apps.filter(({ client, sessionId }) => client.sessionId !== sessionId).length,
      Instances: after.filter((zxid, at) => zxid !== before[at]).length,
    };
    for (const [what, number] of Object.entries(lost)) bench.record(`${what} lost`, (100 * number) / count, '%', 0);
    bench.note(`One process runs all the clients. The load average was ${loadavg()[0].toFixed(1)} at the end.`);
    if (lost.Sessions + lost.Instances > 0) throw new Error(`Lost: ${JSON.stringify(lost)}`);
  });
}
