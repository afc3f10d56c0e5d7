#!/usr/bin/env node
// Each command imports its own code when it runs, so that none pays for the libraries of another.
import { Command } from 'commander';
import { engines } from '../../../package.json';
import type { ServerFlags } from './commands/server';
import { VERSION } from './flags';
import { addMemberOptions } from './service-options';

// npm only warns of an older Node, on which a command could fail halfway through its work.
const leastNode = Number(engines.node.replace('>=', ''));
if (parseInt(process.versions.node) < leastNode) {
  printError(`This is Node.js ${process.versions.node}. Quorate needs Node.js ${leastNode} or later.`);
  process.exit(1);
}

const program = new Command('quorate')
  .description('A service registry and config center, with a quorum server that speaks ZooKeeper’s protocol')
  .version(VERSION)
  .configureOutput({ outputError: (message) => printError(message.replace(/^error: /, '')) })
  .commandsGroup('Running Quorate:');

function addServerCommand(): void {
  addMemberOptions(program.command('server'))
    .description('run the quorum server alone, in place of Apache ZooKeeper')
    .argument('<zoo.cfg>', 'a stock ZooKeeper configuration file')
    .addHelpText('after', '\nQUORATE_PEER_SECRET is the secret that the members share.')
    .action(async (path: string, flags: ServerFlags) => (await import('./commands/server')).runServer(path, flags));
}

// A member's start-up is part of an outage, so it does not even wait for the other commands to be declared.
if (process.argv[2] === 'server') addServerCommand();
else (await import('./other-commands')).addCommands(program, addServerCommand);

function printError(message: string): void {
  console.error(`quorate: ${message.trim().replace(/\s*\n\s*/g, ' ')}`);
}

try {
  await program.parseAsync();
} catch (error) {
  printError(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
