import { Injectable } from '@nestjs/common';
import { childPath } from '@quorate/client';
import type { AppSchema, SchemaChange, SchemaQuery, SchemaSummary } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import { AuditedWriter } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { ContextCache } from '../config/context-cache';
import { ApiProblem, shorten } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { EnsembleLink } from '../platform/ensemble-link';
import { SCHEMAS_PATH } from '../platform/private-nodes';
import { SchemaChecker } from './schema-checker';
import { compileSchema } from './validator';

const MAX_SCHEMA_BYTES = 512 << 10;

@Injectable()
export class SchemasService {
  constructor(
    private readonly link: EnsembleLink,
    private readonly cache: ContextCache,
    private readonly checker: SchemaChecker,
    private readonly writer: AuditedWriter,
  ) {}

  async list(query: SchemaQuery, caller: Caller): Promise<Page<SchemaSummary>> {
    await this.link.run(() => this.cache.sync());
    const all = [...this.cache.schemas()]
      .filter(([app]) => caller.may('config:read', { app, profile: null }))
      .map(([app, { stat }]) => ({ id: app, app, updatedAt: new Date(stat.mtime).toISOString() }));
    return pageOf(all, query, ({ app }) => [app]);
  }

  async get(app: string, caller: Caller): Promise<AppSchema> {
    await this.link.run(() => this.cache.sync());
    const node = this.cache.schemas().get(app);
    if (!node) throw new ApiProblem('not-found', `${app} has no schema.`);
    const problems = this.checker
      .problemsOf(app)
      .filter(({ context }) => caller.may('config:read', splitContext(context)));
    return { app, schema: JSON.parse(node.data.toString()) as AppSchema['schema'], problems };
  }

  /** Config that breaks it already is reported, and not refused: the schema may have to come before the fix. */
  async set(app: string, { schema }: SchemaChange, caller: Caller): Promise<AppSchema> {
    const data = JSON.stringify(schema, null, 2);
    if (Buffer.byteLength(data) > MAX_SCHEMA_BYTES) {
      throw new ApiProblem('too-large', `A schema may take ${MAX_SCHEMA_BYTES >> 10} KiB.`);
    }
    try {
      compileSchema(schema)({});
    } catch (error) {
      throw ApiProblem.invalid([{ field: 'schema', message: shorten((error as Error).message) }]);
    }
    await this.store(app, data, caller);
    return this.get(app, caller);
  }

  remove(app: string, caller: Caller): Promise<void> {
    return this.store(app, null, caller);
  }

  private store(app: string, data: string | null, caller: Caller): Promise<void> {
    return this.writer.change(caller, { path: childPath(SCHEMAS_PATH, app), target: app }, (node) => {
      const before = node?.data.toString() ?? null;
      if (before === data) return null;
      const summary = `${data === null ? 'Removed' : before === null ? 'Added' : 'Changed'} the schema`;
      return { action: 'config.schema', summary, data, before: { schema: before }, after: { schema: data } };
    });
  }
}
