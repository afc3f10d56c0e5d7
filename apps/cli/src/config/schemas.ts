import type { AppSchema, SchemaSummary } from '@quorate/contract';
import { ExitCode, note, print } from '../outcome';
import { safeLine, table } from '../terminal';
import { type ApiFlags, route, withApi } from './api';
import { problemLine } from './describe';
import { readSchemaFile } from './schema-file';

export function list(flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const schemas = await api.list<SchemaSummary>('/schemas');
    print(flags, schemas, table([['APP', 'UPDATED'], ...schemas.map(({ app, updatedAt }) => [app, updatedAt])]));
  });
}

export function get(app: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const { schema } = await api.get<AppSchema>(route`/schemas/${app}`);
    print(flags, schema, JSON.stringify(schema, null, 2).split('\n').map(safeLine));
  });
}

export function set(app: string, path: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const saved = await api.send<AppSchema>('PUT', route`/schemas/${app}`, { schema: await readSchemaFile(path) });
    print(flags, saved, [`Releases that reach ${safeLine(app)} are now checked against it.`]);
    for (const problem of saved.problems) note(`The published config breaks it: ${problemLine(problem)}`);
  });
}

export function check(app: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const { problems } = await api.get<AppSchema>(route`/schemas/${app}`);
    print(flags, problems, problems.length === 0 ? ['The published config meets it.'] : problems.map(problemLine));
    if (problems.length > 0) process.exitCode = ExitCode.BreaksSchema;
  });
}

export function remove(app: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    await api.send('DELETE', route`/schemas/${app}`);
    print(flags, { app }, []);
  });
}
