// As elsewhere, only what describes a place or a login has a QUORATE_* variable.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { json, number } from '../common-options';
import { addEntry, DEFAULTS, flag, parseSeconds, wholeNumber } from '../flags';

const FORMATS = ['yaml', 'json', 'properties', 'toml', 'env'];

export const parseRevision = wholeNumber(1, 2 ** 31 - 1);
export const format = (description: string): Option => new Option('--format <format>', description).choices(FORMATS);
export const comment = (): Option => new Option('-m, --comment <text>', 'why, for the history');
export const yes = (): Option => new Option('-y, --yes', 'do not ask, even on a terminal');
export const baseRevision = (): Option =>
  number('--base-revision <n>', 'only if the context is still at this revision; 0 if it must be new', 0);
export const addItem = (item: string, items: string[] = []): string[] => [...items, item];

/** A command that calls the API. `syntax` is its name and its arguments. */
export function apiCommand(parent: Command, syntax: string, description: string): Command {
  return parent
    .command(syntax)
    .description(description)
    .optionsGroup('The API:')
    .addOption(flag('--url <url>', "the console's address").default(`http://${DEFAULTS.httpHost}:${DEFAULTS.httpPort}`))
    .addOption(flag('--token <token>', 'an API token; the variable keeps it from other users').argParser(trim))
    .addOption(flag('--https-ca <path>', 'trust the certificates in this PEM file'))
    .addOption(
      flag('--request-timeout <seconds>', 'how long to wait for an answer').argParser(parseSeconds).default(60),
    )
    .optionsGroup('Options:')
    .addOption(json());
}

/** Commander would quote a token that its parser refuses. */
function trim(text: string): string {
  return text.trim();
}

function parsePercent(text: string): number {
  const [, digits] = /^(\d+(?:\.\d+)?)%?$/.exec(text.trim()) ?? [];
  if (Number(digits) > 0 && Number(digits) <= 100) return Number(digits);
  throw new InvalidArgumentError('Give a number above 0, up to 100.');
}

export function withWaiting(command: Command): Command {
  return command
    .option('--wait', 'wait until every instance has applied it; fail if one rejects it')
    .addOption(number('--wait-timeout <seconds>', 'give up waiting after this long', 1, 86_400).implies({ wait: true }))
    .addOption(number('--min-instances <n>', 'wait until at least this many have', 1).implies({ wait: true }));
}

export function withSelector(command: Command): Command {
  return command
    .addOption(
      new Option('--canary-percent <n>', 'a canary, for about this share of instances').argParser(parsePercent),
    )
    .addOption(new Option('--canary-id <id>', 'a canary, for this instance; may be repeated').argParser(addItem))
    .addOption(
      new Option('--canary-metadata <key=value>', 'a canary, for those with all of these').argParser(addEntry),
    );
}

export const exitCode = (): Option => new Option('--exit-code', 'exit with 11 if there is a difference');

/** A command that makes a change set. */
export function publishingCommand(parent: Command, syntax: string, description: string): Command {
  return withWaiting(
    apiCommand(parent, syntax, description)
      .addOption(comment())
      .addOption(new Option('--dry-run', 'only show the diff, and check it against the schemas').conflicts('wait'))
      .addOption(new Option('--propose', 'leave it for a second person to approve').conflicts('wait'))
      .addOption(yes()),
  );
}

/** One that edits keys, which can also go to a canary or to a draft. */
export function editingCommand(parent: Command, syntax: string, description: string): Command {
  const publishing = ['comment', 'dryRun', 'propose', 'wait', 'canaryPercent', 'canaryId', 'canaryMetadata'];
  return withSelector(publishingCommand(parent, syntax, description)).addOption(
    new Option('--draft', 'save it in your draft, and publish nothing').conflicts(publishing),
  );
}
