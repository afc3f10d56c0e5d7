import type { Comparison, ConfigContext, ConfigValues, ContextChangeRequest } from '@quorate/contract';
import { ExitCode, Failure } from '../outcome';
import { type Api, route, withApi } from './api';
import { type DraftFlags, publishOrSave } from './drafts';
import { noSuchKey } from './views';

interface EditFlags extends DraftFlags {
  baseRevision?: number;
}

interface SetFlags extends EditFlags {
  file?: string;
  secret?: boolean;
  plain?: boolean;
}

type Change = Omit<ContextChangeRequest, 'baseRevision'>;

async function findDeleted(api: Api, context: string): Promise<ConfigContext | undefined> {
  return (await api.list<ConfigContext>('/config', { deleted: true, q: context })).find(
    (one) => one.context === context,
  );
}

/** The revisions of a deleted context go on from where they were. */
async function revisionOf(api: Api, context: string): Promise<number> {
  return (
    ((await api.find<ConfigValues>(route`/config/${context}`)) ?? (await findDeleted(api, context)))?.revision ?? 0
  );
}

function send(api: Api, context: string, revision: number, change: Change, flags: EditFlags): Promise<void> {
  return publishOrSave(api, [{ context, baseRevision: flags.baseRevision ?? revision, ...change }], flags);
}

/** Changes a context that must exist, and must have these keys. */
function edit(context: string, keys: readonly string[], change: Change, flags: EditFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const { revision, values } = await api.get<ConfigValues>(route`/config/${context}`);
    for (const key of keys) if (!Object.hasOwn(values, key)) throw noSuchKey(context, key);
    await send(api, context, revision, change, flags);
  });
}

function marks(keys: readonly string[], secret: boolean): Record<string, boolean> {
  return Object.fromEntries(keys.map((key) => [key, secret]));
}

/** Takes `KEY=VALUE…`, `KEY VALUE`, or `KEY` with a file. No message quotes an argument, which may be a secret. */
async function valuesOf(args: readonly string[], file: string | undefined): Promise<Map<string, string>> {
  // Node has already put this character in place of any bytes of an argument that are not UTF-8.
  if (args.some((arg) => arg.includes('\ufffd'))) throw new Error('An argument is not UTF-8 text.');
  if (file !== undefined) {
    if (args.length > 1) throw new Error('With --file, give one key and no value.');
    const text = (await (await import('./input')).readText(file)).replaceAll('\r\n', '\n');
    if (text === '') throw new Error('--file gives nothing. For an empty value, write KEY=.');
    // The line end that echo or an editor adds is no part of a password. A document keeps its own.
    return new Map([[args[0], text.replace(/^([^\n]*)\n+$/, '$1')]]);
  }
  if (args.length === 2 && !args[0].includes('=')) return new Map([[args[0], args[1]]]);
  const values = new Map<string, string>();
  args.forEach((arg, index) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(arg) ?? [];
    if (key === undefined)
      throw new Error(`Argument ${index + 1} after the context is not KEY=VALUE. Quote any spaces.`);
    if (values.has(key)) throw new Error(`The key ${JSON.stringify(key)} is given twice.`);
    values.set(key, value);
  });
  return values;
}

export function set(context: string, args: string[], flags: SetFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const values = await valuesOf(args, flags.file);
    const secret = flags.secret || flags.plain ? marks([...values.keys()], !flags.plain) : undefined;
    const change = { set: Object.fromEntries(values), secret };
    await send(api, context, flags.baseRevision ?? (await revisionOf(api, context)), change, { ...flags, yes: true });
  });
}

export function unset(context: string, keys: string[], flags: EditFlags): Promise<void> {
  return edit(context, keys, { remove: keys }, { ...flags, yes: true });
}

export function markSecret(context: string, keys: string[], flags: SetFlags): Promise<void> {
  return edit(context, keys, { secret: marks(keys, !flags.plain) }, flags);
}

export const remove = (context: string, flags: EditFlags): Promise<void> => edit(context, [], { delete: true }, flags);

export const protect = (context: string, flags: EditFlags): Promise<void> =>
  edit(context, [], { protected: true }, flags);

export const unprotect = (context: string, flags: EditFlags): Promise<void> =>
  edit(context, [], { protected: false }, flags);

export function restore(context: string, revision: number, flags: EditFlags): Promise<void> {
  return withApi(flags, async (api) =>
    send(api, context, await revisionOf(api, context), { restore: revision }, flags),
  );
}

export function undelete(context: string, flags: EditFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const deleted = await findDeleted(api, context);
    if (deleted === undefined)
      throw new Failure(ExitCode.Missing, 'not-found', `No deleted context is named ${context}.`);
    await send(api, context, deleted.revision, { restore: deleted.revision - 1 }, flags);
  });
}

export function promote(
  from: string,
  to: string,
  chosen: string[],
  flags: EditFlags & { all?: boolean },
): Promise<void> {
  return withApi(flags, async (api) => {
    if (Boolean(flags.all) === chosen.length > 0) throw new Error('Name the keys to promote, or else give --all.');
    const [source, { otherRevision, differences }] = await Promise.all([
      api.get<ConfigValues>(route`/config/${from}`),
      api.get<Comparison>(route`/config/${from}/comparison`, { with: to }),
    ]);
    // A key that only the target has may be named, and is then removed there.
    const known = new Set([...Object.keys(source.values), ...differences.map(({ key }) => key)]);
    for (const key of chosen) if (!known.has(key)) throw noSuchKey(from, key);
    const keys = flags.all ? Object.keys(source.values) : chosen;
    await send(
      api,
      to,
      otherRevision,
      keys.length === 0 ? {} : { copy: { from, revision: source.revision, keys } },
      flags,
    );
  });
}
