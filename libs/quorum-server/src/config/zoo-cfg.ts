import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { StartupError } from '../startup-error';
import { type MemberAddress, parseServerLine } from './members';
import type { ServerOptions } from './options';
import { Properties, readText } from './properties';
import { takeSecurity } from './security-keys';

/** Keys that ask for protection, or a kind of quorum, that this server does not give. */
const UNSAFE_TO_IGNORE =
  /^((group|weight|kerberos)\..*|oraclePath|quorum\.auth\.(enableSasl|\w+RequireSasl)|ssl\.(quorum\.)?(crl|ocsp|context\.supplier\.class)|ssl\.authProvider|ensembleAuthName)$/;

/** A Map of V8's holds 2²⁴ entries, and must have room for the deleted ones. */
const MAX_TABLE_SIZE = 8_000_000;

export interface ZooCfg {
  readonly options: ServerOptions;
  /** One line for each key that has no effect, or lacks what it needs to have one. */
  readonly warnings: readonly string[];
}

function takeServerLines(properties: Properties): MemberAddress[] {
  return properties.keys('server.').map((key) => {
    const value = properties.text(key) ?? '';
    const member = parseServerLine(`${key}=${value}`);
    if (member !== null) return member;
    throw properties.badValue(
      key,
      value,
      'one address, as in server.1=host:2888:3888 or server.1=host:2888:3888:observer',
    );
  });
}

async function takeMembers(properties: Properties): Promise<MemberAddress[]> {
  const members = takeServerLines(properties);
  const dynamicPath = properties.file('dynamicConfigFile');
  if (dynamicPath === undefined) return members;
  if (members.length > 0) throw properties.error('It has both server lines and a dynamicConfigFile. Keep one of them.');
  const dynamic = await Properties.read(dynamicPath, 'Correct dynamicConfigFile.');
  const listed = takeServerLines(dynamic);
  const [other] = dynamic.keys('').filter((key) => key !== 'version');
  if (other !== undefined) throw dynamic.error(`${other} is not supported here. Keep only server lines in this file.`);
  // A member that stood alone by mistake would take writes that its ensemble never sees.
  if (listed.length === 0) throw dynamic.error('It has no server line. Add one for each member.');
  return listed;
}

async function readMyId(dataDir: string, given: number | undefined): Promise<number> {
  const path = join(dataDir, 'myid');
  if (given !== undefined && !existsSync(path)) return given;
  const cure = "Put this member's number in it: the N of its server.N line.";
  const text = (await readText(path, cure)).trim();
  if (!/^\d+$/.test(text)) throw new StartupError(`${path} holds ${JSON.stringify(text.slice(0, 40))}. ${cure}`);
  if (given !== undefined && given !== Number(text)) {
    throw new StartupError(`${path} says that this is member ${text}, not ${given}. Correct one of the two.`);
  }
  return Number(text);
}

/** What zoo.cfg says of this member may also stand in its server line, and then the two must agree. */
function takeClientPort(properties: Properties, own: MemberAddress | undefined): number | undefined {
  const peerType = properties.text('peerType');
  if (own !== undefined && peerType !== undefined && (peerType.toLowerCase() === 'observer') !== own.observer) {
    throw properties.error(`peerType is ${peerType}, but server.${own.id} says otherwise. Make them agree.`);
  }
  const clientPort = properties.port('clientPort') ?? own?.clientPort;
  if (own?.clientPort !== undefined && own.clientPort !== clientPort) {
    throw properties.error(
      `clientPort is ${clientPort}, but server.${own.id} says ${own.clientPort}. Keep one of them.`,
    );
  }
  return clientPort;
}

function takeMetrics(properties: Properties): Partial<ServerOptions> {
  if (!/Prometheus/.test(properties.values.get('metricsProvider.className') ?? '')) return {};
  properties.text('metricsProvider.className');
  const metricsPort = properties.port('metricsProvider.httpPort') ?? 7000;
  return { metricsPort, metricsHost: properties.text('metricsProvider.httpHost') ?? '' };
}

/** Reads ZooKeeper's configuration file, and those that it names, with its defaults. `myId` stands in for myid. */
export async function readZooCfg(path: string, given: Pick<ServerOptions, 'myId'> = {}): Promise<ZooCfg> {
  return takeZooCfg(await Properties.read(path, 'Give the path of a zoo.cfg.'), given);
}

export async function takeZooCfg(properties: Properties, given: Pick<ServerOptions, 'myId'>): Promise<ZooCfg> {
  const dataDir = properties.file('dataDir');
  if (dataDir === undefined) throw properties.error('dataDir is missing. Add a line such as dataDir=/var/lib/quorate.');
  const members = await takeMembers(properties);
  const myId = members.length > 1 ? await readMyId(dataDir, given.myId) : members.at(0)?.id;
  const own = members.find(({ id }) => id === myId);
  const clientPort = takeClientPort(properties, own);
  const security = await takeSecurity(properties);
  if (clientPort === undefined && security.secureClientPort === undefined && (own || members.length === 0)) {
    throw properties.error('clientPort is missing. Add a line such as clientPort=2181.');
  }
  const options: ServerOptions = {
    dataDir,
    dataLogDir: properties.file('dataLogDir'),
    members,
    myId,
    standaloneEnabled: properties.flag('standaloneEnabled'),
    reconfigEnabled: properties.flag('reconfigEnabled'),
    clientPort: clientPort ?? null,
    clientPortAddress: properties.text('clientPortAddress') ?? own?.clientHost ?? '',
    tickTimeMs: properties.integer('tickTime', 1) ?? 3000,
    minSessionTimeoutMs: properties.integer('minSessionTimeout', 1),
    maxSessionTimeoutMs: properties.integer('maxSessionTimeout', 1),
    maxClientCnxns: properties.integer('maxClientCnxns', 0),
    maxCnxns: properties.integer('maxCnxns', 0),
    maxSessions: properties.integer('maxSessions', 1, MAX_TABLE_SIZE),
    maxWatches: properties.integer('maxWatches', 1, MAX_TABLE_SIZE),
    maxBufferedBytes: properties.integer('maxBufferedBytes', 16 << 20, Number.MAX_SAFE_INTEGER),
    maxFrameBytes: properties.integer('jute.maxbuffer', 1024, 256 << 20),
    fourLetterWords: properties.list('4lw.commands.whitelist'),
    extendedTypesEnabled: properties.flag('extendedTypesEnabled'),
    enforceQuota: properties.flag('enforceQuota'),
    readOnlyModeEnabled: properties.flag('readonlymode.enabled'),
    containerCheckIntervalMs: properties.integer('znode.container.checkIntervalMs', 1),
    quorumListenOnAllIPs: properties.flag('quorumListenOnAllIPs'),
    ...takeMetrics(properties),
    ...security,
  };
  const refused = [...properties.values].find(
    ([key, value]) => UNSAFE_TO_IGNORE.test(key) && !/^(false)?$/i.test(value),
  );
  if (refused !== undefined)
    throw properties.error(`${refused[0]} is not supported, and is unsafe to ignore. Remove it.`);
  const warnings = properties.keys('').map((key) => `${key} has no effect on this server.`);
  // ZooKeeper finds its JAAS file through a JVM flag, which is easy to leave behind.
  if (security.saslUsers !== undefined && Object.keys(security.saslUsers).length === 0) {
    warnings.push('Nobody can log in by SASL. In java.security.auth.login.config, name a JAAS file that has users.');
  }
  return { options, warnings: warnings.map((warning) => `${properties.path}: ${warning}`) };
}
