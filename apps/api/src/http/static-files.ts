import fastifyStatic from '@fastify/static';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { PROBLEM_CONTENT_TYPE, Problem } from '@quorate/contract';
import { join, sep } from 'node:path';
import { z } from 'zod';

/** Serves the console from `<assetsDir>/console`. */
export async function serveConsole(app: NestFastifyApplication, assetsDir: string): Promise<void> {
  const root = join(assetsDir, 'console');
  const hashedFiles = join(root, 'assets') + sep;
  await app.register(fastifyStatic, {
    root,
    preCompressed: true,
    cacheControl: false,
    suppressWarning: true,
    setHeaders: (reply, path) =>
      void reply.header('cache-control', path.startsWith(hashedFiles) ? 'max-age=31536000, immutable' : 'no-cache'),
  });
}

/** Serves the OpenAPI document, which is built when it is first asked for, and Swagger UI. */
export function serveOpenApi(app: NestFastifyApplication, assetsDir: string, version: string): void {
  const description = new DocumentBuilder()
    .setTitle('Quorate')
    .setDescription('The management API of a service registry and config center')
    .setVersion(version)
    .addBearerAuth({ type: 'http', scheme: 'bearer', description: 'An API token, or QUORATE_ADMIN_TOKEN' })
    .addGlobalResponse({
      status: 'default',
      description: 'A failure, as RFC 9457 problem details',
      content: { [PROBLEM_CONTENT_TYPE]: { schema: z.toJSONSchema(Problem, { target: 'openapi-3.0' }) as object } },
    })
    .build();
  SwaggerModule.setup('api/docs', app, () => SwaggerModule.createDocument(app, description), {
    customSiteTitle: 'Quorate API',
    customSwaggerUiPath: join(assetsDir, 'swagger-ui'),
    raw: ['json'],
    swaggerOptions: { validatorUrl: null },
  });
}
