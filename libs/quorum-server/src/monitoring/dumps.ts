import { formatAddress } from '@quorate/host';
import { hex, Op, Span } from '@quorate/protocol';
import { DATA_WATCH_KINDS, type Session } from '@quorate/tree';
import type { Clients } from '../clients/clients';
import { GREETING_TIMEOUT_MS } from '../clients/limits';
import type { Connection } from '../clients/connection';
import type { Described } from './described';
import type { Text } from './word-reply';

// These listings grow with the ensemble's load. They are read from live tables while requests go on, so an entry
// that changes meanwhile may be missing or listed twice.

const OP_NAMES: Partial<Record<Op, string>> = {
  [Op.Create]: 'CREA',
  [Op.Create2]: 'CREA',
  [Op.CreateContainer]: 'CREA',
  [Op.CreateTtl]: 'CREA',
  [Op.Delete]: 'DELE',
  [Op.Exists]: 'EXIS',
  [Op.GetData]: 'GETD',
  [Op.SetData]: 'SETD',
  [Op.GetAcl]: 'GETA',
  [Op.SetAcl]: 'SETA',
  [Op.GetChildren]: 'GETC',
  [Op.GetChildren2]: 'GETC',
  [Op.GetAllChildrenNumber]: 'GETACN',
  [Op.GetEphemerals]: 'GETE',
  [Op.Sync]: 'SYNC',
  [Op.Ping]: 'PING',
  [Op.Multi]: 'MULT',
  [Op.MultiRead]: 'MLTR',
  [Op.Reconfig]: 'RECO',
  [Op.CheckWatches]: 'CHKW',
  [Op.RemoveWatches]: 'REMW',
  [Op.AddWatch]: 'ADDW',
  [Op.SetWatches]: 'SETW',
  [Op.SetWatches2]: 'SETW',
  [Op.WhoAmI]: 'HOMI',
  [Op.CloseSession]: 'CLOS',
};

/** Stops after as many items as there were at the start, since new ones might come as fast as it goes. */
function* atMost<T>(count: number, items: Iterable<T>): Iterable<T> {
  for (const item of items) {
    if (count-- <= 0) return;
    yield item;
  }
}

function connectionsOf({ connections }: Clients): Iterable<Connection> {
  return atMost(connections.size, connections.values());
}

function sessionsOf({ tree }: Clients): Iterable<Session> {
  return atMost(tree.sessions.size, tree.sessions.all());
}

function sessionIdOf({ tree }: Clients, sessionKey: number): string {
  return hex(tree.sessions.get(sessionKey)?.id ?? 0);
}

/** A watch can be set on any bytes, and a line break among them would forge a line. */
function printable(key: string): string {
  return Buffer.from(key, 'latin1')
    .toString()
    .replace(/\p{Cc}/gu, '\ufffd');
}

/** The lines of `cons`, or the shorter ones of `stat`. */
export function* listConnections(clients: Clients, brief: boolean): Text {
  for (const { socket, traffic, queue, sessionKey, connectedAt, timeoutMs, isGreeting } of connectionsOf(clients)) {
    const fields = [`queued=${queue.count}`, `recved=${traffic.received}`, `sent=${traffic.sent}`];
    if (!brief && sessionKey !== 0) {
      fields.push(
        `sid=${sessionIdOf(clients, sessionKey)}`,
        `lop=${(traffic.lastOp && OP_NAMES[traffic.lastOp]) ?? 'NA'}`,
        `est=${connectedAt}`,
        `to=${timeoutMs}`,
        ...(traffic.lastXid < 0 ? [] : [`lcxid=${hex(traffic.lastXid)}`]),
        `lzxid=${hex(traffic.lastZxid)}`,
        `lresp=${Math.round(traffic.lastReplyMs)}`,
        `llat=${Math.round(traffic.lastMs)}`,
        `minlat=${Math.floor(traffic.minMs)}`,
        `avglat=${Math.round(traffic.averageMs)}`,
        `maxlat=${Math.ceil(traffic.maxMs)}`,
      );
    }
    yield ` /${formatAddress(socket.remote)}[${isGreeting ? 0 : 1}](${fields.join()})\n`;
  }
  yield '\n';
}

/** The paths that a connection watches, each once. As in ZooKeeper, child watches are left out. */
function* watchedBy({ watched }: Connection): Iterable<string> {
  for (const [index, kind] of DATA_WATCH_KINDS.entries()) {
    const earlier = DATA_WATCH_KINDS.slice(0, index);
    for (const key of atMost(watched[kind]?.size ?? 0, watched[kind] ?? [])) {
      if (!earlier.some((other) => watched[other]?.has(key))) yield key;
    }
  }
}

function* watchedPaths({ watches }: Clients): Iterable<string> {
  const tables = DATA_WATCH_KINDS.map((kind) => watches.table(kind));
  for (const [index, table] of tables.entries()) {
    const earlier = tables.slice(0, index);
    for (const key of atMost(table.size, table.keys())) if (!earlier.some((other) => other.has(key))) yield key;
  }
}

export function* summarizeWatches(clients: Clients): Text {
  let [watchers, paths, total] = [0, 0, 0];
  for (const connection of connectionsOf(clients)) {
    const before = total;
    for (const keys = watchedBy(connection)[Symbol.iterator](); keys.next().done !== true; total++) yield '';
    if (total > before) watchers++;
    yield '';
  }
  for (const keys = watchedPaths(clients)[Symbol.iterator](); keys.next().done !== true; paths++) yield '';
  yield `${watchers} connections watching ${paths} paths\nTotal watches:${total}\n`;
}

export function* listWatchesBySession(clients: Clients): Text {
  for (const connection of connectionsOf(clients)) {
    let heading = `${sessionIdOf(clients, connection.sessionKey)}\n`;
    for (const key of watchedBy(connection)) {
      yield `${heading}\t${printable(key)}\n`;
      heading = '';
    }
    yield '';
  }
  yield '\n';
}

export function* listWatchesByPath(clients: Clients): Text {
  for (const key of watchedPaths(clients)) {
    const watchers = new Set(DATA_WATCH_KINDS.flatMap((kind) => [...(clients.watches.table(kind).get(key) ?? [])]));
    yield `${printable(key)}\n`;
    for (const { sessionKey } of watchers) yield `\t${sessionIdOf(clients, sessionKey)}\n`;
  }
  yield '\n';
}

/** As Java prints a date, in UTC. */
function javaDate(timeMs: number): string {
  const [weekday, day, month, year, time] = new Date(timeMs).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${time} UTC ${year}`;
}

/** Groups items by the tick in which they expire. */
function* listByExpiry<T>(
  { clock, settings }: Clients,
  title: string,
  items: Iterable<T>,
  describe: (item: T) => [deadlineMs: number, line: string],
): Text {
  const toWallMs = clock.wallMs() - clock.monotonicMs();
  const groups = new Map<number, string[]>();
  let count = 0;
  for (const item of items) {
    const [deadlineMs, line] = describe(item);
    const tick = Math.ceil((deadlineMs + toWallMs) / settings.tickTimeMs);
    if (groups.get(tick)?.push(line) === undefined) groups.set(tick, [line]);
    count++;
    yield '';
  }
  yield `${title} Sets (${groups.size})/(${count}):\n`;
  for (const [tick, lines] of [...groups].sort(([a], [b]) => a - b)) {
    yield `${lines.length} expire at ${javaDate(tick * settings.tickTimeMs)}:\n`;
    for (const line of lines) yield `\t${line}\n`;
  }
}

function* listEphemerals(clients: Clients): Text {
  const { sessions, nodes } = clients.tree;
  const owners: Session[] = [];
  for (const session of sessionsOf(clients)) {
    if (sessions.ownedBy(session.key).size > 0) owners.push(session);
    yield '';
  }
  yield `ephemeral nodes dump:\nSessions with Ephemerals (${owners.length}):\n`;
  const path = new Span();
  for (const { key, id } of owners) {
    const owned = sessions.ownedBy(key);
    yield `${hex(id)}:\n`;
    for (const node of atMost(owned.size, owned)) yield `\t${nodes.record(node).path(path).text()}\n`;
  }
}

export function* dumpSessions({ clients, application: { sequencer } }: Described): Text {
  yield 'SessionTracker dump:\n';
  if (sequencer === null) {
    yield `Global Sessions(${clients.tree.sessions.size}):\n`;
    for (const { id, attachment } of sessionsOf(clients)) yield `${hex(id)}\t${attachment.timeoutMs}ms\n`;
  } else {
    yield* listByExpiry(clients, 'Session', sessionsOf(clients), ({ id }) => [sequencer.deadlineOf(id), hex(id)]);
  }
  yield* listEphemerals(clients);
  yield 'Connections dump:\n';
  yield* listByExpiry(clients, 'Connections', connectionsOf(clients), (connection) => [
    connection.lastHeardMs + (connection.timeoutMs || GREETING_TIMEOUT_MS),
    `ip: /${formatAddress(connection.socket.remote)} sessionId: ${sessionIdOf(clients, connection.sessionKey)}`,
  ]);
}
