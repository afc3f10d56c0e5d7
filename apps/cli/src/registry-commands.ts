import { type Command, Option } from 'commander';
import { addConnectionOptions, json, LOCAL_SERVER, number } from './common-options';
import { addEntry, flag, wholeNumber } from './flags';
import { RunExitCode } from './registry/run-exit-code';
import type { RunFlags } from './registry/run';
import type { ServicesFlags } from './registry/services';

export function addRegistryCommands(program: Command): void {
  const services = program
    .command('services')
    .description('list the services, or the instances of one, with their status')
    .argument('[name]')
    .option('-w, --watch', 'print each instance, and then each change as it happens')
    .addOption(json())
    .action(async (name: string | undefined, flags: ServicesFlags) =>
      (await import('./registry/services')).showServices(name, flags),
    );
  addConnectionOptions(services, LOCAL_SERVER);

  // All that follows the program's name is the program's, even --help and --version.
  const run = program
    .enablePositionalOptions()
    .command('run')
    .passThroughOptions()
    .description('run a program, and keep it registered as an instance of a service')
    .usage('--service <name> --port <port> [options] -- <program> [arguments...]')
    .argument('<program>')
    .argument('[arguments...]')
    .addOption(flag('--service <name>', 'the service that it is an instance of').makeOptionMandatory())
    .addOption(
      flag('--port <port>', 'the port on which it serves')
        .env('QUORATE_SERVICE_PORT')
        .argParser(wholeNumber(1, 65_535))
        .makeOptionMandatory(),
    )
    .addOption(flag('--address <host>', "where others reach it; by default this machine's address"))
    .addOption(flag('--zone <name>', 'its zone, which callers in the same one prefer'))
    .option('--id <id>', 'a lasting id, so that a drain outlives a restart; random by default')
    .option('--secure', 'the port speaks TLS')
    .addOption(new Option('-m, --metadata <key=value>', 'may be repeated').argParser(addEntry))
    .option('--wait-for-port', 'register only once the port accepts a TCP connection')
    .addOption(number('--linger <ms>', 'the time between deregistering and passing on a stop signal', 0).default(1000))
    .addOption(number('--session-timeout <ms>', 'how long it stays listed, as suspect, after a crash', 1))
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : RunExitCode.Failed))
    .action(async (name: string, args: string[], flags: RunFlags) =>
      (await import('./registry/run')).runRegistered(name, args, flags),
    );
  addConnectionOptions(run, LOCAL_SERVER);
}
