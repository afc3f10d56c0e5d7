import { ConsoleLogger, Logger } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { AppModule } from './app.module';
import { settings } from './settings';

try {
  // Silent until it is up, so that a failure is the one line below.
  const app = await NestFactory.create(AppModule, new FastifyAdapter(), { abortOnError: false, logger: false });
  await app.enableShutdownHooks().listen(settings.port, '127.0.0.1');
  app.useLogger(new ConsoleLogger({ colors: process.stdout.isTTY === true }));
  Logger.log(`${settings.service} is listening on ${await app.getUrl()}`, 'Example');
} catch (error) {
  console.error(`The example cannot start: ${(error as Error).message}`);
  process.exit(1);
}
