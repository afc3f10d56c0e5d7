import { parseLines } from 'dot-properties';
import { readFile } from 'node:fs/promises';
import { StartupError } from '../startup-error';

const MAX_INT = 2 ** 31 - 1;
/** A setting that is pasted from ZooKeeper's command line must take effect, since it may be one that protects. */
const AS_JVM_FLAG = /^(-D)?(zookeeper\.)?/;

export function readBytes(path: string, cure: string): Promise<Buffer> {
  return readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new StartupError(`${path} ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}. ${cure}`);
  });
}

export async function readText(path: string, cure: string): Promise<string> {
  return decodeText(path, await readBytes(path, cure));
}

export function decodeText(path: string, bytes: Buffer): string {
  const text = new TextDecoder().decode(bytes);
  if (/[\0\ufffd]/.test(text.replace(/^[ \t\f]*[#!].*$/gm, ''))) {
    throw new StartupError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
  return text;
}

/** The keys of a Java properties file. Each is taken once, so that what is left over is what has no effect. */
export class Properties {
  readonly values = new Map<string, string>();

  constructor(
    readonly path: string,
    text: string,
  ) {
    for (const line of parseLines(text)) {
      if (Array.isArray(line)) this.put(line[0].trim().replace(AS_JVM_FLAG, ''), line[1].trim());
    }
  }

  static async read(path: string, cure: string): Promise<Properties> {
    return new Properties(path, await readText(path, cure));
  }

  error(problem: string): StartupError {
    return new StartupError(`${this.path}: ${problem}`);
  }

  keys(prefix: string): string[] {
    return [...this.values.keys()].filter((key) => key.startsWith(prefix));
  }

  text(key: string): string | undefined {
    const value = this.values.get(key);
    this.values.delete(key);
    return value === '' ? undefined : value;
  }

  list(key: string): string[] | undefined {
    return this.text(key)
      ?.split(/[\s,]+/)
      .filter(Boolean);
  }

  /** -1 stands for the default, as in ZooKeeper. */
  integer(key: string, min: number, max = MAX_INT): number | undefined {
    const value = this.text(key);
    if (value === undefined || value === '-1') return undefined;
    if (/^(\d+|0x[\da-f]+)$/i.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw this.badValue(key, value, `a whole number from ${min} to ${max}`);
  }

  port(key: string): number | undefined {
    return this.integer(key, 0, 65535);
  }

  flag(key: string): boolean | undefined {
    const value = this.text(key);
    if (value === undefined) return undefined;
    if (!/^(true|false)$/i.test(value)) throw this.badValue(key, value, 'true or false');
    return value.toLowerCase() === 'true';
  }

  /** Taken literally, a path with these slips would start an empty server in a directory that nobody meant. */
  file(key: string): string | undefined {
    const value = this.text(key);
    if (value === undefined || !/^["'“‘~]|\s#|\p{Cc}|^[a-z]:[^/\\]/iu.test(value)) return value;
    throw this.badValue(key, value, 'the bare path, with forward slashes and without quotes or ~');
  }

  badValue(key: string, value: string, expected: string): StartupError {
    const hint = /\s#/.test(value) ? ', and put comments on lines of their own' : '';
    return this.error(`${key} is ${JSON.stringify(value)}. Give ${expected}${hint}.`);
  }

  private put(key: string, value: string): void {
    if (key.startsWith('server.') && (this.values.get(key) ?? value) !== value) {
      throw this.error(`${key} is given twice. Give each member its own number.`);
    }
    if (key !== '') this.values.set(key, value);
  }
}
