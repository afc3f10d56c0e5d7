import { Injectable } from '@nestjs/common';
import { ConfigTextError, parseConfig, parseFiles, type Problem } from '@quorate/config-text';
import type { ImportPreview } from '@quorate/contract';
import { contextName, splitContext } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ContextName } from '../config/config-input';
import { ConfigService } from '../config/config.service';
import type { ContextView } from '../config/context-cache';
import { ApiProblem } from '../http/api-problem';
import { SchemaPipe } from '../http/schema.pipe';
import { ValidChangeSet, type ValidImport } from './change-input';
import { ReleasesService } from './releases.service';

type Values = ReadonlyMap<string, string>;

interface Reading {
  contexts: Map<string, Values>;
  warnings: Problem[];
}

/** Reads files into the change set that would publish them. It changes nothing. */
@Injectable()
export class Importer {
  constructor(
    private readonly config: ConfigService,
    private readonly releases: ReleasesService,
  ) {}

  async preview(request: ValidImport, caller: Caller): Promise<ImportPreview> {
    const { contexts, warnings } = await this.read(request);
    for (const context of contexts.keys()) {
      const problem = ContextName.safeParse(context).error?.issues[0].message;
      if (problem) throw ApiProblem.invalid([{ field: `files: ${context}`, message: problem }]);
      caller.require('config:publish', splitContext(context));
    }
    const views = await this.config.current(...contexts.keys());
    const all = views.map((view) => releaseOf(view, contexts.get(view.name)!, request.replace));
    const about = { contexts: [...contexts.keys()], warnings: warnings.map(({ message }) => message) };
    if (all.length === 0) return { releases: [], diffs: [], problems: [], needsApproval: false, ...about };
    new SchemaPipe().transform({ releases: all }, { type: 'body', schema: ValidChangeSet });
    const preview = await this.releases.preview({ releases: all }, caller);
    const releases = all.filter(({ context }) => preview.diffs.some((diff) => diff.context === context));
    return { ...preview, releases, ...about };
  }

  private async read({ files, context, format, apps = [] }: ValidImport): Promise<Reading> {
    try {
      if (context !== undefined) return readInto(context, files[0], format);
      const known = await this.config.contexts();
      const { contexts, warnings } = parseFiles(
        files.map(({ name, content }) => ({ file: name, content })),
        { apps: [...apps, ...known.map(({ app }) => app)], profiles: known.flatMap(({ profile }) => profile ?? []) },
      );
      return { contexts: new Map(Array.from(contexts, ([name, { values }]) => [name, values])), warnings };
    } catch (error) {
      if (!(error instanceof ConfigTextError)) throw error;
      throw new ApiProblem('invalid-request', error.message, { errors: [{ field: 'files', message: error.message }] });
    }
  }
}

/** A document for a profile goes to that profile of the context's app. */
function readInto(context: string, { name, content }: ValidImport['files'][0], format: ValidImport['format']): Reading {
  const { app, profile: named } = splitContext(context);
  const { documents, warnings, isBlank } = parseConfig(content, { file: name, format });
  // A failed download must not empty a context.
  if (isBlank) throw new ConfigTextError('The file is empty', name);
  const contexts = new Map<string, Values>();
  for (const { profile, values } of documents) {
    if (named !== null && profile !== null) {
      throw new ConfigTextError(`It has a document for the profile ${profile}, so import it into ${app}`, name);
    }
    contexts.set(contextName(app, profile ?? named), values);
  }
  return { contexts, warnings };
}

/** Files seldom hold the secrets, so one that a file lacks is never removed. */
function releaseOf(
  { name, head, stored }: ContextView,
  values: Values,
  replace: boolean,
): ImportPreview['releases'][0] {
  const isPlain = (key: string): boolean => !stored.secretKeys.has(key);
  const changed = [...values].filter(([key, value]) => !isPlain(key) || stored.values.get(key) !== value);
  const remove = replace ? [...stored.values.keys()].filter((key) => isPlain(key) && !values.has(key)) : [];
  return { context: name, baseRevision: head.revision, set: Object.fromEntries(changed), remove };
}
