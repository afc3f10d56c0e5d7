import type { Command, Option } from 'commander';
import type { EnsembleFlags } from './commands/ensemble';
import type { StartFlags } from './commands/start';
import { connectTimeout } from './common-options';
import { DEFAULTS, flag, parsePort, switchFlag, wholeNumber } from './flags';
import { addLogOptions, addMemberOptions } from './service-options';

const port = (syntax: string, description: string, fallback: number): Option =>
  flag(syntax, description).argParser(parsePort).default(fallback);
const httpPort = (): Option =>
  port('--http-port <port>', 'port of the console and the API; 0 for any free one', DEFAULTS.httpPort);

export const dataDir = (): Option =>
  flag('--data-dir <path>', `where everything is stored; zoo.cfg's dataDir, or else ${DEFAULTS.dataDir}`);
export const keyFile = (): Option =>
  flag('--key-file <path>', 'the key that all copies of the API share; platform.key in the data directory');

export function addStartCommand(program: Command): void {
  const start = program
    .command('start')
    .description('run the quorum server, the API and the console in one process')
    .addOption(dataDir())
    .addOption(flag('--host <address>', 'address on which the quorum server listens').default(DEFAULTS.host))
    .addOption(port('--port <port>', 'its port; 0 for any free one', DEFAULTS.port))
    .addOption(flag('--zoo-cfg <path>', 'be a member of the ensemble in this file').conflicts(['host', 'port']));
  addMemberOptions(start)
    .addOption(
      flag('--connect <host:port,...>', 'use this Quorate or Apache ZooKeeper ensemble, and run no server').conflicts([
        'host',
        'port',
        'zooCfg',
      ]),
    )
    .addOption(connectTimeout())
    .addOption(
      flag(
        '--trusted-networks <ranges>',
        'where anonymous clients may register, discover and read config from: CIDR ranges, "loopback" or "none"',
      ).default(DEFAULTS.trustedNetworks),
    )
    .addOption(keyFile())
    .addOption(flag('--database <url>', 'a postgres:// URL for the history; SQLite in the data directory otherwise'))
    .addOption(switchFlag('--adopt-database', 'send the audit log to this database from now on, in place of another'))
    .addOption(
      flag('--timeline-days <days>', 'how long the timeline keeps an event; 30 otherwise').argParser(
        wholeNumber(1, 3650),
      ),
    )
    .optionsGroup('The console and the API:')
    .addOption(flag('--http-host <address>', 'their address').default(DEFAULTS.httpHost))
    .addOption(httpPort())
    .addOption(flag('--https-cert <path>', 'serve HTTPS with the certificate, and its chain, in this PEM file'))
    .addOption(flag('--https-key <path>', "its private key, if that is not in the certificate's file"))
    .addOption(flag('--public-url <url>', "the console's address in a browser, if a proxy stands in front"))
    .addOption(flag('--trusted-proxies <ranges>', 'proxies whose X-Forwarded-For is believed: CIDR ranges'))
    .optionsGroup('Login through OpenID Connect:')
    .addOption(flag('--oidc-issuer <url>', "the provider's issuer; it needs --oidc-client-id and --public-url"))
    .addOption(flag('--oidc-client-id <id>', "Quorate's id at the provider"))
    .addOption(flag('--oidc-client-secret <secret>', 'its secret; the variable keeps it from other users'))
    .addOption(flag('--oidc-label <text>', "the provider's name on the login page"))
    .addOption(flag('--oidc-scopes <scopes>', 'the scopes to ask for, with spaces between'))
    .addOption(flag('--oidc-username-claim <claim>', 'the claim that names the user'))
    .addOption(flag('--oidc-groups-claim <claim>', "the claim that lists the user's groups"))
    .addOption(flag('--oidc-group-grants <grants>', 'the roles of groups, as "ops=admin devs=editor:orders,dev"'))
    .addHelpText(
      'after',
      '\nQUORATE_ADMIN_TOKEN sets a bearer token with the admin role.' +
        '\nQUORATE_PEER_SECRET is the secret that the members share.',
    )
    .action(async (flags: StartFlags) => (await import('./commands/start')).runStart(flags));
}

export function addEnsembleCommand(program: Command): void {
  const ensemble = program
    .command('ensemble')
    .description('run three local members with the API and the console, to try out failover')
    .addOption(flag('--data-dir <path>', 'where everything is stored').default(`${DEFAULTS.dataDir}/ensemble`))
    .addOption(port('--port <port>', 'client port of the first member', DEFAULTS.port))
    .addOption(httpPort())
    .action(async (flags: EnsembleFlags) => (await import('./commands/ensemble')).runEnsemble(flags));
  addLogOptions(ensemble);
}
