import fastifyCookie from '@fastify/cookie';
import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { API_ROOT } from '@quorate/contract';
import { formatAddress } from '@quorate/client';
import type { FastifyReply } from 'fastify';
import type { AddressInfo } from 'node:net';
import type { ApiOptions } from '../options';
import { ApiProblem } from './api-problem';
import { acceptOnlyJson, MAX_BODY_BYTES } from './json-body';
import { ProblemFilter, sendProblem } from './problem.filter';
import { publicOrigin } from './public-url';
import { SchemaPipe } from './schema.pipe';
import { serveConsole, serveOpenApi } from './static-files';

/** Node's limit on the head of a request, so that the router never turns down a name that the tree can hold. */
const MAX_PARAMETER_LENGTH = 16 * 1024;
const REQUEST_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 3000;
const SWEEP_MS = 20;

/** Scripts come only from the console's own files. Styles may be inline, because MUI writes them at run time. */
const CONTENT_SECURITY_POLICY = {
  'default-src': ["'none'"],
  'script-src': ["'self'"],
  'style-src': ["'self'", "'unsafe-inline'"],
  'img-src': ["'self'", 'data:'],
  'font-src': ["'self'", 'data:'],
  'connect-src': ["'self'"],
  'base-uri': ["'none'"],
  'form-action': ["'self'"],
  'frame-ancestors': ["'none'"],
};

/** The application, with all that applies to every route. */
export async function createHttpServer(root: DynamicModule, options: ApiOptions): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    ...(options.https && { https: options.https }),
    trustProxy: options.trustedProxies?.length ? options.trustedProxies : false,
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    frameworkErrors: (_error: Error, _request: unknown, reply: FastifyReply) =>
      sendProblem(reply, ApiProblem.invalid([{ field: 'url', message: 'is not valid; write a "%" in it as %25' }])),
  });
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    logger: false,
    bodyParser: false,
    abortOnError: false,
  });
  app.setGlobalPrefix(API_ROOT, { exclude: ['healthz', 'readyz', 'metrics'] });
  app.useGlobalPipes(new SchemaPipe());
  app.useGlobalFilters(new ProblemFilter(options.log));
  app.enableCsrfProtection({ trustedOrigins: options.publicUrl ? [publicOrigin(options.publicUrl)] : [] });
  app.useSecurityHeaders({
    contentSecurityPolicy: { useDefaults: false, directives: CONTENT_SECURITY_POLICY },
    // It would bind every port of the host, and so is for whoever owns that name to say.
    strictTransportSecurity: false,
    xFrameOptions: { action: 'deny' },
  });

  const fastify = adapter.getInstance();
  acceptOnlyJson(fastify);
  fastify.addHook('onRequest', (_request, reply, done) => {
    reply.header('cache-control', 'no-store');
    done();
  });
  await app.register(fastifyCookie);
  await serveConsole(app, options.assetsDir);
  serveOpenApi(app, options.assetsDir, options.version);
  return app;
}

const LISTEN_FAULTS: Record<string, string | undefined> = {
  EADDRINUSE: 'the port is taken. Stop what uses it, or choose another with --http-port',
  EACCES: 'this user may not use the port. Choose one above 1023 with --http-port',
  EADDRNOTAVAIL: 'this machine has no such address. Choose another with --http-host',
};

export async function listen(
  app: NestFastifyApplication,
  { httpHost, httpPort, https }: ApiOptions,
): Promise<{ url: string; port: number }> {
  await app.init();
  await app.listen(httpPort, httpHost).catch((error: NodeJS.ErrnoException) => {
    const fault = LISTEN_FAULTS[error.code ?? ''] ?? `${error.message}. Check --http-host and --http-port`;
    throw new Error(`Cannot serve HTTP on ${formatAddress({ host: httpHost, port: httpPort })}: ${fault}.`);
  });
  const { port } = app.getHttpServer().address() as AddressInfo;
  const host = ['0.0.0.0', '::'].includes(httpHost) ? '127.0.0.1' : httpHost;
  return { url: `${https ? 'https' : 'http'}://${formatAddress({ host, port })}`, port };
}

export async function closeHttpServer(app: NestFastifyApplication): Promise<void> {
  const server = app.getHttpServer();
  // A connection that goes idle after the close began would otherwise hold it up.
  const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_TIMEOUT_MS);
  await app.close().finally(() => {
    clearInterval(sweep);
    clearTimeout(deadline);
  });
}
