import type {
  Comparison,
  ConfigContext,
  ConfigMatch,
  ConfigValues,
  EffectiveConfig,
  Release,
  ReleaseSummary,
  RevealedSecret,
} from '@quorate/contract';
import { ExitCode, Failure, note, type OutputFlags, print } from '../outcome';
import { counted, safeLine, safeText, table } from '../terminal';
import { type ApiFlags, route, withApi } from './api';
import { changeLines, shown } from './describe';

const OUTSIDE_AUTHOR = '(outside edit)';

export function noSuchKey(context: string, key: string): Failure {
  return new Failure(ExitCode.Missing, 'not-found', `${context} has no key ${JSON.stringify(key)}.`);
}

/** A script would take the mask for the value. */
function isSecret(context: string, key: string): Failure {
  return new Failure(ExitCode.Denied, 'secret', `${key} is secret. Ask for it with: config reveal ${context} ${key}`);
}

/** Exactly as it is into a pipe, and with its control characters spelled out on a terminal. */
function printValue(flags: OutputFlags, answer: { value: string }): void {
  if (flags.json) print(flags, answer, []);
  else process.stdout.write(process.stdout.isTTY ? `${safeText(Buffer.from(answer.value))}\n` : answer.value);
}

export function list(flags: ApiFlags & { deleted?: boolean }): Promise<void> {
  return withApi(flags, async (api) => {
    const contexts = await api.list<ConfigContext>('/config', { deleted: flags.deleted });
    const rows = contexts.map((one) => {
      const state = [one.deleted && 'deleted', one.protected && 'protected', one.hasCanary && 'canary'];
      return [one.context, one.revision, one.keyCount, one.updatedAt, state.filter(Boolean).join(', ') || '-'];
    });
    print(flags, contexts, table([['CONTEXT', 'REVISION', 'KEYS', 'UPDATED', 'STATE'], ...rows]));
  });
}

export function get(context: string, key: string | undefined, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const config = await api.get<ConfigValues>(route`/config/${context}`);
    const { values, revision, secretKeys } = config;
    if (key === undefined) {
      const rows = Object.entries(values).map((pair) => pair.map(shown));
      return print(flags, config, table([['KEY', 'VALUE'], ...rows]));
    }
    if (!Object.hasOwn(values, key)) throw noSuchKey(context, key);
    if (secretKeys.includes(key)) throw isSecret(context, key);
    const answer = { context, revision, key, value: values[key] };
    printValue(flags, answer);
  });
}

export function effective(context: string, wanted: string | undefined, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const config = await api.get<EffectiveConfig>(route`/config/${context}/effective`);
    if (wanted !== undefined) {
      const found = config.keys.find(({ key }) => key === wanted);
      if (found === undefined) throw noSuchKey(context, wanted);
      if (found.secret) throw isSecret(found.context, wanted);
      return printValue(flags, found);
    }
    const rows = config.keys.map(({ key, value, context: layer, hides }) => {
      const hidden = hides.map((lower) => `${shown(lower.value)} (${lower.context})`);
      return [shown(key), shown(value), layer, hidden.join('; ') || '-'];
    });
    print(flags, config, table([['KEY', 'VALUE', 'FROM', 'HIDES'], ...rows]));
    const differing = config.keys.filter(({ springImportDiffers }) => springImportDiffers).map(({ key }) => key);
    if (differing.length > 0) note(`Spring's spring.config.import takes another layer for ${differing.join(', ')}.`);
  });
}

export function compare(context: string, other: string, flags: ApiFlags & { exitCode?: boolean }): Promise<void> {
  return withApi(flags, async (api) => {
    const comparison = await api.get<Comparison>(route`/config/${context}/comparison`, { with: other });
    const { differences, sameCount } = comparison;
    const cell = (value: string | null): string => (value === null ? '(none)' : shown(value));
    const rows = differences.map(({ key, before, after }) => [shown(key), cell(before), cell(after)]);
    print(flags, comparison, [
      ...(rows.length === 0 ? [] : [...table([['KEY', context, other], ...rows]), '']),
      `${counted(rows.length, 'difference')}, and ${counted(sameCount, 'equal key')}.`,
    ]);
    if (flags.exitCode && rows.length > 0) process.exitCode = ExitCode.Different;
  });
}

export function search(text: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const matches = await api.list<ConfigMatch>('/config-search', { q: text });
    const rows = matches.map(({ context, key, value }) => [context, shown(key), shown(value)]);
    print(flags, matches, table([['CONTEXT', 'KEY', 'VALUE'], ...rows]));
  });
}

export function history(
  context: string,
  revision: number | undefined,
  flags: ApiFlags & { limit: number },
): Promise<void> {
  return withApi(flags, async (api) => {
    if (revision !== undefined) {
      const release = await api.get<Release>(route`/config/${context}/releases/${revision}`);
      const { author, time, comment, summary, changes } = release;
      const head = [`Revision ${revision} by ${author ?? OUTSIDE_AUTHOR} at ${time}`, comment ?? summary];
      return print(flags, release, [...head.map(safeLine), ...changeLines(changes)]);
    }
    const releases = await api.list<ReleaseSummary>(route`/config/${context}/releases`, {}, flags.limit);
    if (releases.length === 0) throw new Failure(ExitCode.Missing, 'not-found', `${context} has no history.`);
    const rows = releases.map((one) => [
      one.revision,
      one.time,
      one.author ?? OUTSIDE_AUTHOR,
      one.summary,
      one.comment ?? '-',
    ]);
    print(flags, releases, table([['REVISION', 'TIME', 'AUTHOR', 'CHANGE', 'COMMENT'], ...rows]));
  });
}

export function reveal(context: string, key: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) =>
    printValue(flags, await api.send<RevealedSecret>('POST', route`/config/${context}/reveal`, { key })),
  );
}
