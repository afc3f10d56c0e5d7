import { type Command, Option } from 'commander';
import { json, number } from '../common-options';
import { actionsOf } from './lazy';
import {
  addItem,
  apiCommand,
  baseRevision,
  editingCommand,
  exitCode,
  format,
  parseRevision,
  publishingCommand,
  withSelector,
} from './options';
import { addWorkflowCommands } from './workflow-commands';

const views = actionsOf(() => import('./views'));
const edits = actionsOf(() => import('./edits'));
const files = actionsOf(() => import('./files'));

function addViews(config: Command): void {
  apiCommand(config, 'list', 'list the contexts').option('--deleted', 'those that were deleted').action(views('list'));
  apiCommand(config, 'get <context> [key]', "print a context's own keys, or one value").action(views('get'));
  apiCommand(config, 'effective <context> [key]', 'print what an app gets, and from which layer').action(
    views('effective'),
  );
  apiCommand(config, 'compare <context> <other>', 'show where two contexts differ')
    .addOption(exitCode())
    .action(views('compare'));
  apiCommand(config, 'search <text>', 'find text in keys and values').action(views('search'));
  apiCommand(config, 'history <context>', "list a context's revisions, or show what one changed")
    .argument('[revision]', undefined, parseRevision)
    .addOption(number('-n, --limit <n>', 'how many of the newest', 1).default(50))
    .action(views('history'));
  apiCommand(config, 'reveal <context> <key>', "print a secret's value, which is audited").action(views('reveal'));
}

function addEdits(config: Command): void {
  editingCommand(config, 'set <context> <key=value...>', 'set keys, in one release')
    .option('-f, --file <path>', 'take the value of one key from this file; - for standard input')
    .option('--secret', 'make the keys secret')
    .addOption(new Option('--plain', 'make them plain').conflicts('secret'))
    .addOption(baseRevision())
    .action(edits('set'));
  editingCommand(config, 'unset <context> <key...>', 'remove keys').addOption(baseRevision()).action(edits('unset'));
  publishingCommand(config, 'secret <context> <key...>', 'make keys secret, with the values that they have')
    .option('--plain', 'make them plain again')
    .addOption(baseRevision())
    .action(edits('markSecret'));
  withSelector(publishingCommand(config, 'promote <from> <to> [key...]', 'copy keys from one context to another'))
    .option('--all', 'every key that <from> holds and that differs')
    .addOption(baseRevision())
    .action(edits('promote'));
  withSelector(publishingCommand(config, 'restore <context>', 'publish an old revision as a new one'))
    .argument('<revision>', undefined, parseRevision)
    .addOption(baseRevision())
    .action(edits('restore'));
  for (const [name, action, description] of [
    ['delete', 'remove', 'delete a context'],
    ['undelete', 'undelete', 'bring a deleted context back'],
    ['protect', 'protect', 'make every change to a context wait for a second person'],
    ['unprotect', 'unprotect', 'lift that, which needs approval too'],
  ] as const) {
    publishingCommand(config, `${name} <context>`, description).addOption(baseRevision()).action(edits(action));
  }
}

function addFileCommands(config: Command): void {
  const app = (): Option =>
    new Option('--app <name>', 'a new app whose name has a dash; may be repeated').argParser(addItem);
  config
    .command('parse <file>')
    .description('print what import would read, as one flat JSON object; needs no server')
    .addOption(format("by default, the file's name says"))
    .option('--profile <name>', "of a file with several Spring profiles, this one's keys")
    .addOption(json())
    .action(actionsOf(() => import('./parse'))('parse'));
  editingCommand(config, 'import <file> [context]', "show a file's diff, and publish it")
    .addOption(format("by default, the file's name says"))
    .option('--replace', 'also remove the keys that the file lacks, except secret ones')
    .addOption(app())
    .action(files('importFile'));
  withSelector(publishingCommand(config, 'apply <dir>', 'make contexts equal to a folder of files, in one change set'))
    .addOption(app())
    .addOption(exitCode().implies({ dryRun: true }))
    .action(files('apply'));
  apiCommand(config, 'export <context>', "write a context's keys as a file")
    .addOption(format("by default, that of --output's name, or else yaml"))
    .option('-o, --output <file>', 'in place of standard output')
    .action(files('exportFile'));
}

export function addConfigCommands(program: Command): void {
  const config = program
    .command('config')
    .description('read and change config through the API')
    .addHelpText('after', '\nA context is APP or APP,PROFILE. QUORATE_URL and QUORATE_TOKEN say where and who.');
  addViews(config.commandsGroup('Reading:'));
  addEdits(config.commandsGroup('Changing:'));
  addFileCommands(config.commandsGroup('Files:'));
  addWorkflowCommands(config.commandsGroup('Releasing safely:'));
}
