import { parseLines } from 'dot-properties';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StartupError } from '../startup-error';
import type { MemberAddress, ServerOptions } from './options';

const HOST = String.raw`\[[^\]]+\]|[^\s:;|[\]]+`;
const SERVER_LINE = new RegExp(
  String.raw`^(${HOST}):(\d+):(\d+)(?::(participant|observer))?(?:\s*;\s*(?:(${HOST}):)?(\d+))?$`,
  'i',
);
const MAX_PORT = 65535;
const MAX_INT = 2 ** 31 - 1;

/** Keys that tune parts of ZooKeeper which this server does not have, so ignoring them changes nothing for users. */
const NEEDLESS =
  /^(initLimit|syncLimit|snapCount|snapSizeLimitInKb|preAllocSize|globalOutstandingLimit|electionAlg|standaloneEnabled|(autopurge|admin)\..*)$/;
/** Keys that ask for protection which this server does not give. Ignoring one would leave data open. */
const PROTECTIVE = /^(secureClientPort|sslQuorum|sessionRequireClientSASLAuth|enforce\.auth\.enabled)$/;
/** Keys that change who belongs to the ensemble or what a quorum is. */
const STRUCTURAL = /^(dynamicConfigFile|(group|weight)\..*)$/;

export interface ZooCfg {
  readonly options: ServerOptions;
  /** One line for each key that has no effect. */
  readonly warnings: readonly string[];
}

async function readText(path: string, cure: string): Promise<string> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new StartupError(`${path} ${code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`}. ${cure}`);
  });
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below.
  }
  throw new StartupError(`${path} is not UTF-8 text. Save it as UTF-8.`);
}

/** A zoo.cfg's keys. Each is taken once, so that what is left over is what has no effect. */
class Properties {
  readonly values = new Map<string, string>();

  constructor(
    private readonly path: string,
    text: string,
  ) {
    for (const line of parseLines(text)) {
      if (!Array.isArray(line)) continue;
      const [key, value] = line.map((part) => part.trim());
      const earlier = this.values.get(key);
      if (key.startsWith('server.') && earlier !== undefined && earlier !== value) {
        throw this.error(`${key} is given twice. Give each member its own number.`);
      }
      if (key !== '') this.values.set(key, value);
    }
  }

  error(problem: string): StartupError {
    return new StartupError(`${this.path}: ${problem}`);
  }

  text(key: string): string | undefined {
    const value = this.values.get(key);
    this.values.delete(key);
    return value === '' ? undefined : value;
  }

  /** -1 stands for the default, as in ZooKeeper. */
  integer(key: string, min: number, max = MAX_INT): number | undefined {
    const value = this.text(key);
    return value === undefined || value === '-1' ? undefined : this.toInteger(key, value, min, max);
  }

  toInteger(name: string, value: string, min: number, max: number): number {
    if (/^(\d+|0x[\da-f]+)$/i.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    const hint = value.includes('#') ? ', and put comments on lines of their own' : '';
    throw this.error(`${name} is ${JSON.stringify(value)}. Give a whole number from ${min} to ${max}${hint}.`);
  }

  flag(key: string): boolean | undefined {
    const value = this.text(key)?.toLowerCase();
    if (value === undefined || value === 'true' || value === 'false')
      return value === undefined ? value : value === 'true';
    throw this.error(`${key} is ${JSON.stringify(value)}. Give true or false.`);
  }
}

interface ServerLine extends MemberAddress {
  readonly clientHost?: string;
  readonly clientPort?: number;
}

function takeServerLines(properties: Properties): ServerLine[] {
  const keys = [...properties.values.keys()].filter((key) => key.startsWith('server.'));
  const unbracket = (host: string): string => host.replace(/^\[|\]$/g, '');
  return keys.map((key) => {
    const value = properties.text(key) ?? '';
    const match = SERVER_LINE.exec(value);
    if (match === null) {
      throw properties.error(
        `${key} is ${JSON.stringify(value)}. Write it as host:2888:3888, or host:2888:3888:observer.`,
      );
    }
    const [, host, quorumPort, electionPort, role, clientHost, clientPort] = match;
    const port = (digits: string): number => properties.toInteger(`a port of ${key}`, digits, 1, MAX_PORT);
    return {
      id: properties.toInteger(`the number in ${key}`, key.slice('server.'.length), 0, MAX_INT),
      host: unbracket(host),
      quorumPort: port(quorumPort),
      electionPort: port(electionPort),
      observer: role?.toLowerCase() === 'observer',
      clientHost: clientHost && unbracket(clientHost),
      clientPort: clientPort === undefined ? undefined : port(clientPort),
    };
  });
}

async function readMyId(dataDir: string): Promise<number> {
  const path = join(dataDir, 'myid');
  const cure = "Put this member's number in it: the N of its server.N line.";
  const text = (await readText(path, cure)).trim();
  if (!/^\d+$/.test(text)) throw new StartupError(`${path} holds ${JSON.stringify(text.slice(0, 40))}. ${cure}`);
  return Number(text);
}

function takeDataDir(properties: Properties): string {
  const dataDir = properties.text('dataDir');
  if (dataDir === undefined) throw properties.error('dataDir is missing. Add a line such as dataDir=/var/lib/quorate.');
  // Taken literally, these would start an empty server in a directory that nobody meant.
  if (/^["'“‘~]|\s#|\p{Cc}|^[a-z]:[^/\\]/iu.test(dataDir)) {
    const cure = 'Give the bare path, with forward slashes, and without quotes, ~ or a comment after it.';
    throw properties.error(`dataDir is ${JSON.stringify(dataDir)}. ${cure}`);
  }
  return dataDir;
}

/** Reads ZooKeeper's configuration file, and the `myid` that an ensemble needs, with ZooKeeper's defaults. */
export async function readZooCfg(path: string): Promise<ZooCfg> {
  const properties = new Properties(path, await readText(path, 'Give the path of a zoo.cfg.'));
  const dataDir = takeDataDir(properties);
  const members = takeServerLines(properties);
  const myId = members.length > 1 ? await readMyId(dataDir) : members.at(0)?.id;
  const own = members.find(({ id }) => id === myId);
  const clientPort = properties.integer('clientPort', 0, MAX_PORT) ?? own?.clientPort;
  if (own?.clientPort !== undefined && own.clientPort !== clientPort) {
    throw properties.error(`clientPort is ${clientPort}, but server.${myId} says ${own.clientPort}. Keep one of them.`);
  }
  if (clientPort === undefined && (own !== undefined || members.length === 0)) {
    throw properties.error('clientPort is missing. Add a line such as clientPort=2181.');
  }
  const peerType = properties.text('peerType');
  if (own !== undefined && peerType !== undefined && (peerType.toLowerCase() === 'observer') !== own.observer) {
    throw properties.error(`peerType is ${peerType}, but server.${myId} says otherwise. Make them agree.`);
  }
  const options: ServerOptions = {
    dataDir,
    members,
    myId,
    clientPort,
    clientPortAddress: properties.text('clientPortAddress') ?? own?.clientHost ?? '',
    tickTimeMs: properties.integer('tickTime', 1) ?? 3000,
    minSessionTimeoutMs: properties.integer('minSessionTimeout', 1),
    maxSessionTimeoutMs: properties.integer('maxSessionTimeout', 1),
    maxClientCnxns: properties.integer('maxClientCnxns', 0),
    maxFrameBytes: properties.integer('jute.maxbuffer', 1024, 256 << 20),
    fourLetterWords: properties.text('4lw.commands.whitelist')?.split(/[\s,]+/),
    superDigest: properties.text('DigestAuthenticationProvider.superDigest'),
    extendedTypesEnabled: properties.flag('extendedTypesEnabled'),
    containerCheckIntervalMs: properties.integer('znode.container.checkIntervalMs', 1),
    quorumListenOnAllIPs: properties.flag('quorumListenOnAllIPs'),
  };
  return { options, warnings: judgeLeftovers(path, properties) };
}

function judgeLeftovers(path: string, properties: Properties): string[] {
  const left = [...properties.values].filter(([key, value]) => !NEEDLESS.test(key) && !/^(false)?$/i.test(value));
  const refused = left.find(([key]) => PROTECTIVE.test(key) || STRUCTURAL.test(key));
  if (refused !== undefined)
    throw properties.error(`${refused[0]} is not supported, and is unsafe to ignore. Remove it.`);
  return left.map(([key]) => `${path}: ${key} has no effect on this server.`);
}
