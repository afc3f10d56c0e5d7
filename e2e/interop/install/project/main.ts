// A user's program. It uses every entry point, and does the main job against `quorate start` on its default ports.
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { mkdtempSync } from 'node:fs';
import { Quorate } from 'quorate';
import { Client, connect, Lock } from 'quorate/client';
import { LiveConfig, OnConfigChange, QuorateModule } from 'quorate/nestjs';
import { startServer } from 'quorate/server';

const CONSOLE = 'http://127.0.0.1:8080';

let onGreeting: () => void;
const greeted = new Promise<void>((resolve) => (onGreeting = resolve));

@Controller()
class Greeter {
  constructor(private readonly config: LiveConfig) {}

  @Get()
  greet(): string {
    return this.config.current.get('greeting', 'none');
  }

  @OnConfigChange('greeting')
  changed(): void {
    onGreeting();
  }
}

@Module({ imports: [QuorateModule.forRoot({ service: 'orders', lingerMs: 0 })], controllers: [Greeter] })
class AppModule {}

async function textOf(url: string, init?: RequestInit): Promise<string> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.text();
}

async function mainJob() {
  const app = await NestFactory.create(AppModule, new FastifyAdapter(), { logger: ['error'] });
  await app.listen(0, '127.0.0.1');
  const quorate = await Quorate.connect();
  const orders = await quorate.discover('orders');
  while (orders.up.length === 0) await new Promise((resolve) => orders.onChange(resolve));
  const { address, port } = orders.pick();
  const before = await textOf(`http://${address}:${port}`);

  const headers = { authorization: `Bearer ${process.env.QUORATE_ADMIN_TOKEN}`, 'content-type': 'application/json' };
  const body = JSON.stringify({ baseRevision: 0, set: { greeting: 'Hello' } });
  await textOf(`${CONSOLE}/api/v1/config/orders/releases`, { method: 'POST', headers, body });
  await greeted;
  const after = await textOf(`http://${address}:${port}`);

  const script = /src="([^"]+\.js)"/.exec(await textOf(CONSOLE))![1];
  const hasConsole = (await textOf(new URL(script, CONSOLE).href)).length > 0;
  const sharesClasses = quorate.client instanceof Client && app.get(Quorate) instanceof Quorate;
  await app.close();
  await quorate.close();
  return { before, after, hasConsole, sharesClasses };
}

async function lockOnOwnServer(): Promise<boolean> {
  const server = await startServer({ dataDir: mkdtempSync('server-'), clientPort: 0 });
  const client = await connect(`127.0.0.1:${server.port}`);
  const held = await new Lock(client, '/lock').run(async ({ signal }) => !signal.aborted);
  await client.close();
  await server.stop();
  return held;
}

/** Compiles only while each entry point has real types. */
export function misuses(): void {
  // @ts-expect-error -- a connect string is text
  void Quorate.connect(2181);
  // @ts-expect-error -- each result of a multi has the type of its operation
  void connect('zk').then(async (client) => (await client.multi([{ type: 'setData', path: '/', data: '' }]))[0].path);
  // @ts-expect-error -- a service's name is text
  QuorateModule.forRoot({ service: 1 });
  // @ts-expect-error -- a port is a number
  void startServer({ dataDir: 'data', clientPort: '2181' });
}

void mainJob().then(async (result) => console.log(JSON.stringify({ ...result, held: await lockOnOwnServer() })));
