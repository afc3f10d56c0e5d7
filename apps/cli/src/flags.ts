import { InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';

export const VERSION = version;

export const DEFAULTS = {
  dataDir: 'quorate-data',
  host: '127.0.0.1',
  port: 2181,
  connectTimeout: 10,
  httpHost: '127.0.0.1',
  httpPort: 8080,
  trustedNetworks: 'loopback',
};

/** A flag that a variable can also set: QUORATE_DATA_DIR for `--data-dir`. */
export function flag(syntax: string, description: string): Option {
  const option = new Option(syntax, description);
  return option.env(`QUORATE_${option.name().toUpperCase().replaceAll('-', '_')}`).argParser(parseText);
}

/** A flag that is on or off. Commander alone would turn it on for any value of its variable, even "false". */
export function switchFlag(name: string, description: string): Option {
  return flag(`${name} [true|false]`, description).preset('true').argParser(parseSwitch);
}

/** An empty value is what an unset shell variable leaves behind. As an address, it would mean every interface. */
function parseText(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It is empty; give a value or leave it out.');
  return text.trim();
}

function parseSwitch(text: string): boolean {
  if (!/^(true|false|1|0)$/i.test(text.trim())) throw new InvalidArgumentError('Give true or false.');
  return /true|1/i.test(text);
}

export function choiceFlag(syntax: string, description: string, choices: readonly string[]): Option {
  return flag(syntax, description).choices(choices).default(choices[0]);
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export const parsePort = wholeNumber(0, 65_535);
export const parseSeconds = wholeNumber(1, 86_400);

/** For a flag that may be repeated. */
export function addEntry(text: string, metadata: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Write it as key=value.');
  return { ...metadata, [key]: value };
}
