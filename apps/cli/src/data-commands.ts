// The commands that work on an ensemble's data. Only what describes a place or a login has a QUORATE_* variable: one
// left over in a shell must not make a delete recursive, or a restore replace anything.
import { Argument, type Command, Option } from 'commander';
import { addConnectionOptions, json, LOCAL_SERVER, number } from './common-options';
import { DEFAULTS, flag } from './flags';
import { addRegistryCommands } from './registry-commands';
import { myId } from './service-options';
import type { ConnectionFlags } from './znodes/session';
import type * as Changes from './znodes/changes';
import type * as Views from './znodes/views';
import type { BackupFlags } from './transfer/backup';
import type { ImportFlags } from './transfer/import';
import type { RestoreFlags } from './transfer/restore';

const views = (): Promise<typeof Views> => import('./znodes/views');
const changes = (): Promise<typeof Changes> => import('./znodes/changes');

const ifVersion = (): Option => number('--if-version <n>', 'only if the znode still has this version', 0);
const file = (): Option => new Option('-f, --file <path>', 'take the data from this file; - for standard input');

const withConnection = (command: Command, defaultAddress?: string): Command =>
  addConnectionOptions(command, defaultAddress).addOption(json());

function addZnodeCommands(program: Command): void {
  const add = (name: string, description: string, path = new Argument('<path>')): Command =>
    withConnection(program.command(name).description(description).addArgument(path), LOCAL_SERVER);
  const orRoot = (): Argument => new Argument('[path]').default('/');

  add('ls', "list a znode's children", orRoot())
    .option('-l, --long', 'with their sizes, versions and times')
    .action(async (path: string, flags: Views.ListFlags) => (await views()).list(path, flags));
  add('tree', 'show a znode and its descendants', orRoot())
    .addOption(number('-d, --depth <n>', 'go only this many levels down', 1))
    .action(async (path: string, flags: ConnectionFlags) => (await import('./znodes/tree')).showTree(path, flags));
  add('get', "print a znode's data: exactly into a pipe, escaped on a terminal").action(
    async (path: string, flags: ConnectionFlags) => (await views()).get(path, flags),
  );
  add('stat', "print a znode's Stat").action(async (path: string, flags: ConnectionFlags) =>
    (await views()).stat(path, flags),
  );
  add('watch', 'print changes to a znode as they happen')
    .option('-r, --recursive', 'and to its descendants')
    .addOption(number('-n, --count <n>', 'exit after this many', 1))
    .action(async (path: string, flags: Views.WatchFlags) => (await views()).watch(path, flags));
  add('create', 'create a znode, and print its path')
    .argument('[data]')
    .addOption(file())
    .addOption(new Option('-e, --ephemeral', 'it lives as long as this command, which waits for Ctrl-C'))
    .option('-s, --sequential', 'append a counter to its name')
    .addOption(
      new Option('-c, --container', 'it goes after its last child').conflicts(['ephemeral', 'sequential', 'ttl']),
    )
    .addOption(
      number('-t, --ttl <ms>', 'it goes when childless and unchanged this long', 1, 2 ** 40 - 1).conflicts('ephemeral'),
    )
    .option('-p, --parents', 'create missing ancestors too, with the same ACL')
    .option('--acl <scheme:id:cdrwa,...>', 'who may do what; by default, everybody everything')
    .action(async (path: string, data: string | undefined, flags: Changes.CreateFlags) =>
      (await changes()).create(path, data, flags),
    );
  add('set', "replace a znode's data")
    .argument('[data]')
    .addOption(file())
    .addOption(ifVersion())
    .action(async (path: string, data: string | undefined, flags: Changes.SetFlags) =>
      (await changes()).set(path, data, flags),
    );
  add('delete', 'delete a znode')
    .option('-r, --recursive', 'with its descendants')
    .addOption(ifVersion().conflicts('recursive'))
    .action(async (path: string, flags: Changes.DeleteFlags) => (await changes()).remove(path, flags));
  add('acl', "print a znode's ACL, or replace it")
    .argument('[scheme:id:cdrwa...]')
    .addOption(number('--if-version <n>', 'only if the ACL still has this version', 0))
    .action(async (path: string, entries: string[], flags: Changes.VersionFlags) =>
      entries.length === 0 ? (await views()).acl(path, flags) : (await changes()).setAcl(path, entries, flags),
    );
  withConnection(program.command('status').description('show the role and zxid of each server'), LOCAL_SERVER).action(
    async (flags: ConnectionFlags) => (await import('./znodes/status')).showStatus(flags),
  );
}

function addTransferCommands(program: Command): void {
  const member = (): Argument => new Argument('[zoo.cfg]', "a member's configuration file, or its dataDir");
  const startDir = (): Option =>
    flag('--data-dir <path>', 'without a zoo.cfg: the directory of "quorate start"').default(DEFAULTS.dataDir);
  const replace = (): Option => new Option('--replace', "move Quorate's present data aside; nothing is deleted");
  const epoch = (): Option => number('--epoch <n>', 'the epoch to start after, if a refusal asks for one', 1);

  withConnection(program.command('backup'))
    .description("write a running ensemble's data to a file; run it beside any member")
    .argument('<file>')
    .addArgument(member())
    .addOption(startDir())
    .addOption(myId())
    .action(async (path: string, place: string | undefined, flags: BackupFlags) =>
      (await import('./transfer/backup')).runBackup(path, place, flags),
    );
  program
    .command('restore')
    .description('make a stopped member hold a backup or an import; run it on every member')
    .argument('<file>')
    .addArgument(member())
    .addOption(startDir())
    .addOption(myId())
    .addOption(replace())
    .addOption(epoch())
    .option('--dry-run', 'only check the file, and say what it holds')
    .addOption(json())
    .action(async (path: string, place: string | undefined, flags: RestoreFlags) =>
      (await import('./transfer/restore')).runRestore(path, place, flags),
    );
  program
    .command('import-zookeeper')
    .description("read a stopped Apache ZooKeeper member's data, leaving its files as they are")
    .argument('<zoo.cfg>', "ZooKeeper's configuration file, or its dataDir")
    .option('-o, --output <file>', 'write a file for "quorate restore", as an ensemble needs')
    .option('--data-log-dir <path>', "ZooKeeper's dataLogDir, if no zoo.cfg names it")
    .addOption(replace().conflicts('output'))
    .addOption(epoch().conflicts('output'))
    .option('--dry-run', 'only check the data, and print its epoch and zxid')
    .option('--snapshot-only', 'accept a snapshot that has no transaction logs')
    .option('--ignore-digest', "accept a tree that differs from ZooKeeper's digest of it")
    .addOption(json())
    .action(async (place: string, flags: ImportFlags) => (await import('./transfer/import')).runImport(place, flags));
}

export function addDataCommands(program: Command): void {
  addRegistryCommands(program.commandsGroup('Services:'));
  addZnodeCommands(program.commandsGroup('Znodes:'));
  addTransferCommands(program.commandsGroup('Moving data:'));
}
