// They take the flags and variables of `quorate start`, so that they work beside it with the same environment.
import type { Command } from 'commander';
import { connectTimeout, json } from './common-options';
import { DEFAULTS, flag, parsePort, switchFlag } from './flags';
import type * as Keys from './maintenance/keys';
import type { MoveFlags } from './maintenance/move-history';
import type { PlatformFlags } from './maintenance/platform';
import { dataDir, keyFile } from './platform-commands';
import { myId } from './service-options';

const keys = (): Promise<typeof Keys> => import('./maintenance/keys');

function onFiles(command: Command, description: string): Command {
  return command
    .description(description)
    .addOption(dataDir())
    .addOption(keyFile())
    .addOption(flag('--zoo-cfg <path>', 'the zoo.cfg of the member that runs here'))
    .addOption(myId())
    .addOption(json());
}

function onEnsemble(command: Command, description: string): Command {
  return onFiles(command, description)
    .addOption(flag('--connect <host:port,...>', 'the ensemble, if its member does not run here'))
    .addOption(flag('--host <address>', 'without either: where the running platform listens').default(DEFAULTS.host))
    .addOption(flag('--port <port>', 'and its port').argParser(parsePort).default(DEFAULTS.port))
    .addOption(connectTimeout());
}

export function addMaintenanceCommands(program: Command): void {
  onEnsemble(program.command('reset-admin-password'), 'make a new password for admin, and end its logins').action(
    async (flags: PlatformFlags) => (await import('./maintenance/reset-password')).resetPassword(flags),
  );

  const key = program.command('key').description('create, show, back up or rotate the platform key');
  onFiles(key.command('create'), 'make the key for a new platform')
    .addOption(switchFlag('--if-missing', 'keep a key that exists, and succeed'))
    .action(async (flags: Keys.CreateFlags) => (await keys()).create(flags));
  onFiles(key.command('show'), "print the key's fingerprint and digest identity, which are no secrets").action(
    async (flags: PlatformFlags) => (await keys()).show(flags),
  );
  onFiles(key.command('backup'), 'copy the key to a new file that only you may read')
    .argument('<file>')
    .action(async (path: string, flags: PlatformFlags) => (await keys()).backUp(path, flags));
  onEnsemble(key.command('rotate'), 'move the platform to a new key')
    .addOption(flag('--new-key-file <path>', 'use the key in this file, and leave both files as they are'))
    .action(async (flags: Keys.RotateFlags) => (await keys()).rotate(flags));

  onFiles(program.command('move-history'), "copy a stopped platform's history from SQLite to PostgreSQL")
    .addOption(flag('--database <url>', 'the postgres:// URL of an empty database').makeOptionMandatory())
    .action(async (flags: MoveFlags) => (await import('./maintenance/move-history')).move(flags));
}
