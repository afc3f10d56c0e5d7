import type { Address } from '@quorate/host';
import {
  type Acl,
  AddWatchMode,
  ErrorCode,
  type Identity,
  Op,
  readAcl,
  type Reader,
  readStat,
  type Stat,
  WatcherType,
  type Writer,
} from '@quorate/protocol';
import { Chroot, parseConnectString } from './connect-string';
import { ClientError, hasCode } from './errors';
import { frameBytes, multiCall, type MultiResults, type ReadOp, type WriteOp } from './multi';
import {
  createCall,
  type Created,
  type CreateOptions,
  type Data,
  type NodeData,
  readCall,
  readNames,
  readNodeData,
  reconfigCall,
  type Reconfiguration,
  setAclCall,
  setDataCall,
  versionCall,
  type VersionOption,
} from './operations';
import { type ClientHost, type ClientOptions, type Settings, settingsOf } from './options';
import { type Call, ignore, Request } from './request';
import { type ConnectionState, Session } from './session';
import { type Watcher, WatchTable } from './watches';

export interface ReadOptions {
  /** Called once, for the first change after this read. */
  watch?: Watcher;
}

export interface PersistentWatch {
  /** The watcher is not called again. */
  close(): void;
}

const NONE = {};

/**
 * A session with a Quorate or Apache ZooKeeper ensemble. Requests are pipelined, and run in the order in which they
 * are made. The constructor starts to connect; requests made meanwhile wait.
 */
export class Client {
  private readonly settings: Settings;
  private readonly chroot: Chroot;
  private readonly watches: WatchTable;
  private readonly session: Session;
  /** By path, how many unanswered requests will set a one-shot watch. */
  private readonly watchRequests = new Map<string, number>();

  constructor(connectString: string, options: ClientOptions = {}) {
    const { addresses, chroot } = parseConnectString(connectString);
    this.settings = settingsOf(options);
    this.chroot = new Chroot(chroot);
    this.watches = new WatchTable(this.chroot);
    this.session = new Session(addresses, this.settings, this.watches);
  }

  get state(): ConnectionState {
    return this.session.state;
  }

  /** Null while there is no session. */
  get sessionId(): bigint | null {
    return this.session.id;
  }

  /**
   * Aborts before the ensemble can end the session: when it has been silent for two thirds of the timeout, or on
   * `close`. A quick reconnect leaves it alone. After a slow one, this property gives a new signal.
   */
  get sessionSignal(): AbortSignal {
    return this.session.signal;
  }

  /** As the server granted it. */
  get sessionTimeoutMs(): number {
    return this.session.timeoutMs;
  }

  /** The server that it is connected to, or null. */
  get server(): Address | null {
    return this.session.server;
  }

  /** The newest change that this session has seen. */
  get lastZxid(): number {
    return this.session.lastZxid;
  }

  get maxRequestBytes(): number {
    return this.settings.maxRequestBytes;
  }

  get host(): ClientHost {
    return this.settings.host;
  }

  /** Returns the function that unsubscribes. */
  onStateChange(listener: (state: ConnectionState) => void): () => void {
    const { stateListeners } = this.session;
    const subscription = (state: ConnectionState): void => {
      if (stateListeners.has(subscription)) listener(state);
    };
    stateListeners.add(subscription);
    return () => void stateListeners.delete(subscription);
  }

  /** Resolves once the client is connected, if only for reads. Rejects if it closes, or after `timeoutMs`. */
  connected(timeoutMs = Infinity): Promise<void> {
    return new Promise((resolve, reject) => {
      const finish = (error?: ClientError): void => {
        unsubscribe();
        timer?.cancel();
        if (error === undefined) resolve();
        else reject(error);
      };
      const check = (): void => {
        const { closeReason } = this.session;
        if (closeReason !== null) finish(new ClientError(closeReason.code, `Not connected: ${closeReason.reason}`));
        else if (this.server !== null) finish();
      };
      const giveUp = (): void => {
        const advice = 'Check that the server is running, and the connect string';
        finish(new ClientError('ConnectionLoss', `Cannot reach ${this.session.servers.describe()}. ${advice}`));
      };
      const unsubscribe = this.onStateChange(check);
      const timer = timeoutMs === Infinity ? undefined : this.host.clock.after(timeoutMs, giveUp);
      check();
    });
  }

  /** Resolves once no request waits to be sent. A producer that awaits it now and then keeps memory bounded. */
  drained(): Promise<void> {
    return this.session.backlog.emptied();
  }

  create(path: string, data: Data = '', options: CreateOptions = NONE): Promise<Created> {
    return this.send(() => createCall(this.chroot, path, data, options));
  }

  delete(path: string, options: VersionOption = NONE): Promise<void> {
    return this.send(() => versionCall(this.chroot, 'delete', path, options));
  }

  setData(path: string, data: Data, options: VersionOption = NONE): Promise<Stat> {
    return this.send(() => setDataCall(this.chroot, path, data, options));
  }

  /** `version` is compared with the znode's `aversion`. */
  setAcl(path: string, acl: readonly Acl[], options: VersionOption = NONE): Promise<Stat> {
    return this.send(() => setAclCall(this.chroot, path, acl, options));
  }

  /** Applies all of the operations or none. The error's `opIndex` tells which one failed. */
  multi<const Ops extends readonly WriteOp[]>(ops: Ops): Promise<MultiResults<Ops>> {
    return this.send(() => multiCall(this.chroot, 'multi', ops));
  }

  /** The size of the request for this multi, to compare with {@link maxRequestBytes}. */
  multiBytes(ops: readonly WriteOp[]): number {
    return frameBytes(multiCall(this.chroot, 'multi', ops));
  }

  /** Reads at one instant. A read that fails has a {@link ClientError} as its result. */
  multiRead<const Ops extends readonly ReadOp[]>(ops: Ops): Promise<MultiResults<Ops>> {
    return this.send(() => multiCall(this.chroot, 'multiRead', ops));
  }

  /** Null if the znode does not exist. A watch is set either way. */
  exists(path: string, { watch }: ReadOptions = NONE): Promise<Stat | null> {
    return this.read<Stat | null>('exists', Op.Exists, path, readStat, 'data', watch, null);
  }

  getData(path: string, { watch }: ReadOptions = NONE): Promise<NodeData> {
    return this.read('getData', Op.GetData, path, readNodeData, 'data', watch);
  }

  /** The children's names, in no particular order. */
  getChildren(path: string, { watch }: ReadOptions = NONE): Promise<string[]> {
    return this.read('getChildren', Op.GetChildren, path, readNames, 'child', watch);
  }

  getChildrenWithStat(path: string, { watch }: ReadOptions = NONE): Promise<{ children: string[]; stat: Stat }> {
    return this.read('getChildren', Op.GetChildren2, path, readNamesAndStat, 'child', watch);
  }

  getAcl(path: string): Promise<{ acl: Acl[]; stat: Stat }> {
    return this.ask('getAcl', Op.GetAcl, path, (reader) => ({ acl: readAcl(reader), stat: readStat(reader) }));
  }

  /** Lets the server catch up with the leader, so that the next read sees every write acknowledged before now. */
  sync(path = '/'): Promise<void> {
    return this.ask('sync', Op.Sync, path, ignore);
  }

  /** How many znodes are below this one, at any depth. */
  countDescendants(path: string): Promise<number> {
    return this.ask('countDescendants', Op.GetAllChildrenNumber, path, (reader) => reader.int());
  }

  /** The paths of this session's ephemeral znodes. */
  getEphemerals(): Promise<string[]> {
    const decode = (reader: Reader): string[] => readNames(reader).map((path) => this.chroot.fromServer(path));
    return this.ask('getEphemerals', Op.GetEphemerals, '/', decode);
  }

  /** The identities that the server knows this connection by. A digest identity shows only its user. */
  whoAmI(): Promise<Identity[]> {
    const decode = (reader: Reader): Identity[] =>
      reader.list(() => ({ scheme: reader.string(), id: reader.string() }));
    return this.send(() => readCall('whoAmI', Op.WhoAmI, '/', ignore, decode));
  }

  /** Changes the ensemble's membership, and returns the new content of /zookeeper/config. */
  reconfig(change: Reconfiguration): Promise<NodeData> {
    return this.send(() => reconfigCall(change));
  }

  /** Adds an identity, for this connection and all later ones. */
  addAuth(scheme: string, credential: string | Uint8Array): Promise<void> {
    return this.send(() => this.session.credentialCall({ scheme, credential }));
  }

  /**
   * Watches a znode, which need not exist, until the watch is closed. A plain watch reports the znode and changes to
   * its list of children; a recursive one reports the znode and each of its descendants.
   */
  async watch(path: string, watcher: Watcher, { recursive }: { recursive?: boolean } = NONE): Promise<PersistentWatch> {
    const kind = recursive ? 'recursive' : 'persistent';
    const serverPath = this.chroot.toServer(path);
    let open = true;
    const subscription: Watcher = (event) => open && watcher(event);
    const close = (): void => {
      if (!open) return;
      open = false;
      this.watches.remove(kind, serverPath, subscription);
      this.releaseIfUnwatched(path, serverPath);
    };
    const encode = (writer: Writer): void => {
      // Entered as it is sent, because the requests behind it must know that it covers their one-shot watches.
      this.watches.add(kind, serverPath, subscription);
      writer.string(serverPath).int(recursive ? AddWatchMode.Recursive : AddWatchMode.Persistent);
    };
    try {
      await this.send(() => readCall('watch', Op.AddWatch, path, encode, ignore));
      return { close };
    } catch (error) {
      close();
      throw error;
    }
  }

  /** Lets the requests made so far finish, then ends the session, which deletes its ephemeral znodes. */
  close(): Promise<void> {
    if (this.state === 'closed') return Promise.resolve();
    return new Promise((resolve) => {
      this.onStateChange((state) => state === 'closed' && resolve());
      this.session.close();
    });
  }

  /** The call is built inside the promise, so that a bad argument rejects it like any other failure. */
  private send<T>(build: () => Call<T>): Promise<T> {
    return new Promise((resolve, reject) => this.session.submit(new Request(build(), resolve, reject)));
  }

  private ask<T>(name: string, op: Op, path: string, decode: (reader: Reader) => T): Promise<T> {
    return this.send(() => {
      const serverPath = this.chroot.toServer(path);
      return readCall(name, op, path, (writer) => writer.string(serverPath), decode);
    });
  }

  private read<T>(
    name: string,
    op: Op,
    path: string,
    decode: (reader: Reader) => T,
    kind: 'data' | 'child',
    watcher: Watcher | undefined,
    ifMissing?: T,
  ): Promise<T> {
    const build = (serverPath: string): Call<T> => ({
      name,
      path,
      isWrite: false,
      op,
      encode: (writer) => writer.string(serverPath).bool(!!watcher && !this.watches.covers(kind, serverPath)),
      decode: (reader) => {
        const result = decode(reader);
        if (watcher) this.watches.add(kind, serverPath, watcher);
        return result;
      },
      recover: (errorNumber) => {
        if (errorNumber !== ErrorCode.NoNode || ifMissing === undefined) return undefined;
        if (watcher) this.watches.add('exist', serverPath, watcher);
        return ifMissing;
      },
    });
    return watcher ? this.sendWatching(path, build) : this.send(() => build(this.chroot.toServer(path)));
  }

  private sendWatching<T>(path: string, build: (serverPath: string) => Call<T>): Promise<T> {
    const count = (change: number): void => {
      const requests = (this.watchRequests.get(path) ?? 0) + change;
      if (requests === 0) this.watchRequests.delete(path);
      else this.watchRequests.set(path, requests);
    };
    const result = this.send(() => build(this.chroot.toServer(path)));
    const settled = (): void => count(-1);
    count(1);
    result.then(settled, settled);
    return result;
  }

  /** ZooKeeper before 3.9 can remove a persistent watch only with all others on its path, so none may be left. */
  private releaseIfUnwatched(path: string, serverPath: string): void {
    if (this.server === null || this.watches.isWatched(serverPath) || this.watchRequests.has(path)) return;
    const encode = (writer: Writer): Writer => writer.string(serverPath).int(WatcherType.Any);
    // If this fails, the connection has gone, and the watch with it.
    this.send(() => readCall('removeWatches', Op.RemoveWatches, path, encode, ignore)).catch(ignore);
  }
}

function readNamesAndStat(reader: Reader): { children: string[]; stat: Stat } {
  return { children: readNames(reader), stat: readStat(reader) };
}

function unlessDenied(error: unknown): void {
  if (!hasCode(error, 'NoAuth')) throw error;
}

/** A connected client. Rejects, naming each server and its fault, if none answers within `connectTimeoutMs`. */
export async function connect(connectString: string, options: ClientOptions = {}): Promise<Client> {
  const client = new Client(connectString, options);
  try {
    const { connectTimeoutMs, auth } = settingsOf(options);
    await client.connected(connectTimeoutMs);
    // The reply follows the server's verdict on the credentials.
    if (auth.length > 0) await client.exists('/').catch(unlessDenied);
    return client;
  } catch (error) {
    await client.close();
    throw error;
  }
}
