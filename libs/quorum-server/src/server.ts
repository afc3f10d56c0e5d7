import { formatAddress, type Host, type Listener } from '@quorate/host';
import type { MemberRole } from '@quorate/protocol';
import type { Storage } from '@quorate/storage';
import { type DurableState, Member } from '@quorate/zab';
import { Clients } from './clients/clients';
import { Inspector } from './clients/self-description';
import type { Settings } from './config/options';
import { EventLoop } from './event-loop';
import { PeerNetwork } from './peers/peer-network';
import { randomId } from './random-id';
import type { ReplicatedState } from './replicated-state';
import { DiskStore, TreeApplication } from './replication';
import { listenError } from './startup-error';

/** How long a leader that is stopping waits for its last writes to commit. */
const HANDOVER_TIMEOUT_MS = 2000;

export interface ServerStatus {
  readonly role: MemberRole;
  readonly epoch: number;
  /** Of the last transaction applied. */
  readonly zxid: number;
  /** Equal on members at the same zxid. */
  readonly digest: number;
  readonly nodeCount: number;
  readonly sessionCount: number;
  readonly connectionCount: number;
  readonly watchCount: number;
}

export interface QuorumServer {
  /** The client port. */
  readonly port: number;
  /** Resolves with the cause if a disk error or a broken invariant stops the server, once it has let go of everything. */
  readonly failed: Promise<Error>;
  /** Resolves once the member has a quorum and takes clients. Rejects if it stops first. */
  serving(): Promise<void>;
  status(): ServerStatus;
  /** Hands over if it leads, closes every connection, and frees the ports and the directory. Sessions live on. */
  stop(): Promise<void>;
}

/** Wires one member together, and owns its life cycle. */
export class Server implements QuorumServer {
  port = 0;
  readonly failed: Promise<Error>;
  readonly clients: Clients;
  readonly member: Member;
  private readonly loop: EventLoop;
  private readonly peers: PeerNetwork;
  private readonly application: TreeApplication;
  private listener: Listener | null = null;
  private waiters: { resolve(): void; reject(error: Error): void }[] = [];
  private flushRequested = false;
  private stopping: Promise<void> | null = null;
  private released: Promise<void> | null = null;
  private onFailed!: (error: Error) => void;

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly storage: Storage,
    private readonly state: ReplicatedState,
    durable: DurableState,
  ) {
    this.failed = new Promise((resolve) => (this.onFailed = resolve));
    this.loop = new EventLoop(host.clock, (error) => this.fail(error));
    this.peers = new PeerNetwork(host, settings, this.loop);
    this.clients = new Clients(host, settings, this.loop, state, new Inspector(this));
    this.application = new TreeApplication(host, storage, state, this.clients, () => this.wakeWaiters());
    const { myId: id, members, maxZxidCounter, log } = settings;
    this.member = new Member(
      { id, peers: members.length > 1 ? members : [{ id }], maxZxidCounter },
      {
        store: new DiskStore(storage, state, this.loop),
        application: this.application,
        dial: (peerId, channel, handler) => this.peers.dial(peerId, channel, handler),
        monotonicMs: () => host.clock.monotonicMs(),
        newClusterId: () => randomId(host.random),
        requestFlush: () => this.requestFlush(),
        log,
      },
      state.history,
      durable,
      () => this.clientAddress(),
    );
  }

  get isServing(): boolean {
    return this.clients.submitter !== null && this.clients.hasLease();
  }

  async start(): Promise<void> {
    const address = { host: this.settings.clientPortAddress, port: this.settings.clientPort };
    try {
      const listening = this.host.network.listen(address, (socket) => this.clients.accept(socket));
      this.listener = await listening.catch((error): never => {
        throw listenError(error, 'client', address);
      });
      this.port = this.listener.port;
      await this.peers.listen((channel, link) => this.member.accept(channel, link));
    } catch (error) {
      await this.release(error as Error);
      throw error;
    }
    this.loop.startTicking(() => {
      this.peers.tick();
      this.member.tick();
      this.application.tick();
      this.clients.tick();
    });
  }

  serving(): Promise<void> {
    if (this.released !== null) return Promise.reject(new Error('The server has stopped.'));
    return this.isServing
      ? Promise.resolve()
      : new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  status(): ServerStatus {
    const { tree, connections, watches } = this.clients;
    return {
      role: this.member.roleOf(this.settings.myId),
      epoch: this.member.status().currentEpoch,
      zxid: tree.zxid,
      digest: tree.digest,
      nodeCount: tree.nodes.count,
      sessionCount: tree.sessions.size,
      connectionCount: connections.size,
      watchCount: watches.count,
    };
  }

  stop(): Promise<void> {
    return (this.stopping ??= this.handOver().then(() => this.release(new Error('The server has stopped.'))));
  }

  /** Acknowledges nothing more. The other members go on without this one. */
  fail(error: Error): void {
    if (this.released !== null) return;
    void this.release(error).then(() => this.onFailed(error));
  }

  flush(): void {
    this.flushRequested = false;
    this.member.flush();
  }

  private requestFlush(): void {
    if (!this.flushRequested) this.loop.defer(this);
    this.flushRequested = true;
  }

  private wakeWaiters(): void {
    if (this.waiters.length > 0 && this.isServing) for (const waiter of this.waiters.splice(0)) waiter.resolve();
  }

  private clientAddress(): string {
    const { clientPortAddress, members, myId } = this.settings;
    const everywhere = ['', '0.0.0.0', '::'].includes(clientPortAddress);
    const host = everywhere ? (members.find(({ id }) => id === myId)?.host ?? 'localhost') : clientPortAddress;
    return formatAddress({ host, port: this.port });
  }

  private async handOver(): Promise<void> {
    if (this.released !== null) return;
    await new Promise<void>((resolve) => {
      const timer = this.host.clock.after(HANDOVER_TIMEOUT_MS, resolve);
      this.loop.guard(() =>
        this.member.stop(() => {
          timer.cancel();
          resolve();
        }),
      );
    });
  }

  private release(reason: Error): Promise<void> {
    if (this.released !== null) return this.released;
    this.loop.stop();
    this.listener?.close();
    this.peers.close();
    this.member.close();
    this.clients.revokeLease();
    for (const waiter of this.waiters.splice(0)) waiter.reject(reason);
    return (this.released = this.storage.close(this.state.history.applied.lastZxid));
  }
}
