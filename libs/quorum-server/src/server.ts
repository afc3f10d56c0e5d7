import { formatAddress, type Host, type Listener } from '@quorate/host';
import type { MemberRole } from '@quorate/protocol';
import type { Storage } from '@quorate/storage';
import { type DurableState, Member } from '@quorate/zab';
import { Clients } from './clients/clients';
import { Inspector } from './clients/self-description';
import type { MemberAddress } from './config/members';
import type { Settings } from './config/options';
import { EventLoop } from './event-loop';
import { PeerNetwork } from './peers/peer-network';
import { Port } from './port';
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
  /** The port for clients over TLS, or 0. */
  readonly securePort: number;
  /** The port of the Prometheus metrics, or 0. */
  readonly metricsPort: number;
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
  private readonly failure = Promise.withResolvers<Error>();
  readonly failed: Promise<Error> = this.failure.promise;
  readonly clients: Clients;
  readonly member: Member;
  readonly application: TreeApplication;
  private readonly loop: EventLoop;
  private readonly peers: PeerNetwork;
  private readonly clientPort: Port;
  private readonly secureClientPort: Port;
  private metrics: Listener | null = null;
  private membership: object | null = null;
  private waiters: { resolve(): void; reject(error: Error): void }[] = [];
  private flushRequested = false;
  private stopping: Promise<void> | null = null;
  private released: Promise<void> | null = null;

  constructor(
    readonly host: Host,
    private readonly settings: Settings,
    private readonly storage: Storage,
    private readonly state: ReplicatedState,
    durable: DurableState,
  ) {
    this.loop = new EventLoop(host.clock, (error) => this.fail(error));
    this.peers = new PeerNetwork(host, settings, this.loop, {
      find: (id) => this.members.find((member) => member.id === id),
      announcedBy: (id) => this.member.statusOf(id)?.quorumAddress,
      accept: (channel, link) => this.member.accept(channel, link),
    });
    this.clientPort = new Port(host.network, 'client', (socket) => this.clients.accept(socket));
    this.secureClientPort = new Port(
      host.network,
      'secure client',
      (socket) => this.clients.accept(socket),
      settings.clientTls,
    );
    this.clients = new Clients(host, settings, this.loop, state, new Inspector(this));
    this.application = new TreeApplication(host, storage, state, this.clients, () => this.wakeWaiters());
    this.clients.isSound = () => this.member.status().canVote && this.clients.submitter === null;
    const { myId: id, standalone, maxZxidCounter, log } = settings;
    this.member = new Member(
      { id, standalone, maxZxidCounter },
      {
        store: new DiskStore(storage, state, this.loop),
        application: this.application,
        dial: (peerId, channel, handler) => this.peers.dial(peerId, channel, handler),
        addresses: () => ({ clientAddress: this.clientAddress(), quorumAddress: this.peers.quorumAddress }),
        monotonicMs: () => host.clock.monotonicMs(),
        newClusterId: () => randomId(host.random),
        requestFlush: () => this.requestFlush(),
        log,
      },
      state.history,
      durable,
    );
  }

  get port(): number {
    return this.clientPort.number;
  }

  get securePort(): number {
    return this.secureClientPort.number;
  }

  get metricsPort(): number {
    return this.metrics?.port ?? 0;
  }

  /** During a change, those of the old list and the new. */
  get members(): readonly MemberAddress[] {
    return this.state.history.membership.peers;
  }

  get isServing(): boolean {
    return this.clients.submitter !== null && this.clients.hasLease();
  }

  async start(): Promise<void> {
    try {
      await this.listen();
      await this.serveMetrics();
    } catch (error) {
      await this.release(error as Error);
      throw error;
    }
    this.loop.startTicking(() => {
      this.peers.tick();
      this.member.tick();
      this.application.tick();
      this.clients.tick();
      this.followMembership();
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
    void this.release(error).then(() => this.failure.resolve(error));
  }

  flush(): void {
    this.flushRequested = false;
    this.member.flush();
  }

  /** Its line in the committed member list says where a member listens. One that is not listed goes by its zoo.cfg. */
  private async listen(): Promise<void> {
    const { myId, members, standalone, clientPort, clientPortAddress, secureClientPort, secureClientPortAddress } =
      this.settings;
    const [own, configured] = [this.state.peers, members].map((list) => list.find(({ id }) => id === myId));
    const port = own?.clientPort !== configured?.clientPort ? (own?.clientPort ?? clientPort) : clientPort;
    if (clientPort !== null && port !== null) await this.clientPort.listenOn({ host: clientPortAddress, port });
    if (secureClientPort !== undefined) {
      await this.secureClientPort.listenOn({ host: secureClientPortAddress, port: secureClientPort });
    }
    // The list has the name by which others know this member, and zoo.cfg may have a wildcard in its place.
    if (!standalone) await this.peers.listenAs({ ...(own ?? configured!), host: configured!.host });
  }

  private async serveMetrics(): Promise<void> {
    const { metricsHost: host, metricsPort: port } = this.settings;
    if (port === undefined) return;
    const { serveMetrics } = await import('./monitoring/prometheus');
    this.metrics = await serveMetrics(this, { host, port }).catch((error): never => {
      throw listenError(error, 'metrics', { host, port });
    });
  }

  private followMembership(): void {
    const { membership, appliedZxid } = this.state.history;
    if (membership === this.membership || membership.isChanging || !this.isServing) return;
    this.membership = membership;
    if (!this.settings.reconfigEnabled) return;
    // A member that restarted without knowing of the commit would wait for voters that may be gone for good.
    this.storage.markCommitted(appliedZxid);
    this.listen().catch((error: Error) => this.fail(error));
  }

  private requestFlush(): void {
    if (!this.flushRequested) this.loop.defer(this);
    this.flushRequested = true;
  }

  private wakeWaiters(): void {
    if (this.waiters.length > 0 && this.isServing) for (const waiter of this.waiters.splice(0)) waiter.resolve();
  }

  private clientAddress(): string {
    const { clientPortAddress, myId } = this.settings;
    const everywhere = ['', '0.0.0.0', '::'].includes(clientPortAddress);
    const host = everywhere ? (this.members.find(({ id }) => id === myId)?.host ?? 'localhost') : clientPortAddress;
    return formatAddress({ host, port: this.port || this.securePort });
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
    this.clientPort.close();
    this.secureClientPort.close();
    this.metrics?.close();
    this.peers.close();
    this.member.close();
    this.clients.revokeLease();
    for (const waiter of this.waiters.splice(0)) waiter.reject(reason);
    return (this.released = this.storage.close(this.state.history.appliedZxid));
  }
}
