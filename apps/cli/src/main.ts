#!/usr/bin/env node
// Each command imports its own code when it runs, so that none pays for the libraries of another.
import { Command } from 'commander';
import { addDataCommands } from './data-commands';
import { DEFAULTS, flag, parsePort, parseSeconds, switchFlag, VERSION, wholeNumber } from './flags';
import type { StartFlags } from './commands/start';

const program = new Command('quorate')
  .description('A service registry and config center, with a quorum server that speaks ZooKeeper’s protocol')
  .version(VERSION)
  .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, '')) });

const httpPort = flag('--http-port <port>', 'port of the console and the API; 0 for any free one')
  .argParser(parsePort)
  .default(DEFAULTS.httpPort);

program
  .command('start')
  .description('run the quorum server, the API and the console in one process')
  .addOption(flag('--data-dir <path>', 'where everything is stored').default(DEFAULTS.dataDir))
  .addOption(flag('--host <address>', 'address on which the quorum server listens').default(DEFAULTS.host))
  .addOption(flag('--port <port>', 'its port; 0 for any free one').argParser(parsePort).default(DEFAULTS.port))
  .addOption(
    flag('--connect <host:port,...>', 'use this Quorate or Apache ZooKeeper ensemble, and run no server').conflicts([
      'host',
      'port',
    ]),
  )
  .addOption(
    flag('--connect-timeout <seconds>', 'how long to wait for the ensemble at start')
      .argParser(parseSeconds)
      .default(DEFAULTS.connectTimeout),
  )
  .addOption(flag('--http-host <address>', 'address of the console and the API').default(DEFAULTS.httpHost))
  .addOption(httpPort)
  .addOption(
    flag(
      '--trusted-networks <ranges>',
      'where anonymous clients may register, discover and read config from: CIDR ranges, "loopback" or "none"',
    ).default(DEFAULTS.trustedNetworks),
  )
  .addOption(flag('--key-file <path>', 'the key that all copies of the API share; platform.key in the data directory'))
  .addOption(
    flag(
      '--database <url>',
      'a postgres:// URL for the audit log and the timeline; SQLite in the data directory otherwise',
    ),
  )
  .addOption(switchFlag('--adopt-database', 'send the audit log to this database from now on, in place of another'))
  .addOption(
    flag('--timeline-days <days>', 'how long the timeline keeps an event; 30 otherwise').argParser(
      wholeNumber(1, 3650),
    ),
  )
  .addOption(switchFlag('--reset-admin-password', 'generate a new admin password, and end every login'))
  .addHelpText('after', '\nQUORATE_ADMIN_TOKEN sets a bearer token with the admin role.')
  .action(async (flags: StartFlags) => (await import('./commands/start')).runStart(flags));

program
  .command('server')
  .description('run the quorum server alone, in place of Apache ZooKeeper')
  .argument('<zoo.cfg>', 'a stock ZooKeeper configuration file')
  .action(async (path: string) => (await import('./commands/server')).runServer(path));

program
  .command('ensemble')
  .description('run three local members with the API and the console, to try out failover')
  .addOption(flag('--data-dir <path>', 'where everything is stored').default(`${DEFAULTS.dataDir}/ensemble`))
  .addOption(flag('--port <port>', 'client port of the first member').argParser(parsePort).default(DEFAULTS.port))
  .addOption(httpPort)
  .action(async (flags: Pick<StartFlags, 'dataDir' | 'port' | 'httpPort'>) =>
    (await import('./commands/ensemble')).runEnsemble(flags),
  );

addDataCommands(program);

function printError(message: string): void {
  console.error(`quorate: ${message.trim().replace(/\s*\n\s*/g, ' ')}`);
}

try {
  await program.parseAsync();
} catch (error) {
  printError(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
