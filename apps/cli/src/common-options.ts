import { type Command, Option } from 'commander';
import { DEFAULTS, flag, parseSeconds, wholeNumber } from './flags';

const MAX_INT = 2 ** 31 - 1;
export const LOCAL_SERVER = `${DEFAULTS.host}:${DEFAULTS.port}`;

export const json = (): Option => new Option('--json', 'print JSON');
export const number = (syntax: string, description: string, min: number, max = MAX_INT): Option =>
  new Option(syntax, description).argParser(wholeNumber(min, max));

export const connectTimeout = (): Option =>
  flag('--connect-timeout <seconds>', 'how long to wait for the ensemble')
    .argParser(parseSeconds)
    .default(DEFAULTS.connectTimeout);

export function addConnectionOptions(command: Command, defaultAddress?: string): Command {
  return command
    .addOption(flag('--connect <host:port,...>', 'a Quorate or Apache ZooKeeper ensemble').default(defaultAddress))
    .addOption(connectTimeout())
    .addOption(
      flag(
        '--credential <user:password>',
        "an app's or an operator's credential; the variable keeps it from other users",
      ).argParser(String),
    )
    .addOption(flag('--tls-ca <path>', 'connect over TLS, trusting the certificates in this PEM file'))
    .addOption(flag('--tls-cert <path>', 'connect over TLS, showing the certificate and key in this PEM file'));
}
