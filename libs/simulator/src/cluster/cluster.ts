import { Client, type ClientOptions } from '@quorate/client';
import type { ServerOptions } from '@quorate/quorum-server';
import { checkDurable } from '../checks/durability';
import type { Conversation, Entry, History } from '../checks/history';
import { Holds } from '../checks/holds';
import { Ledger } from '../checks/ledger';
import { Violation } from '../checks/violation';
import { memberIds } from '../wire/config';
import { hex } from '../wire/messages';
import { tappedHost } from '../wire/tap';
import { type Credentials, WireClient } from '../wire/wire-client';
import type { Machine } from '../world/machine';
import type { Process } from '../world/process';
import type { World } from '../world/world';
import { CLIENT_PORT, Member } from './member';
import { addressOf } from './member-list';

const PEER_SECRET = 'the secret of a simulated ensemble';
const PATIENCE_MS = 20_000;
const POLL_MS = 10;

export interface Shape {
  readonly voters: number;
  readonly observers?: number;
  /** Members that only their own lists name, ready to be added. */
  readonly spares?: number;
  readonly options?: Partial<ServerOptions>;
}

/** An ensemble in a world, with the record of all that it commits and all that its clients see. */
export class Cluster implements History {
  readonly ledger = new Ledger((entry, transaction) => this.onCommit(entry, transaction));
  readonly entries = this.ledger.entries;
  readonly conversations: Conversation[] = [];
  readonly holds = new Holds();
  readonly members: Member[];
  /** As the committed member list has them. One that it does not name need not even find the leader. */
  listed: Member[];
  voters: Member[];
  /** A process whose address may reconfigure the ensemble. */
  readonly admin: Process;
  readonly machines: Machine[];

  constructor(
    readonly world: World,
    readonly shape: Shape,
  ) {
    const { voters, observers = 0, spares = 0, options } = shape;
    this.admin = world.addMachine('admin').start();
    const listed = Array.from({ length: voters + observers }, (_, index) => addressOf(index + 1, index >= voters));
    const shared = {
      peerSecret: PEER_SECRET,
      superIdentities: [{ scheme: 'ip', id: this.admin.machine.address }],
      extendedTypesEnabled: true,
      minSessionTimeoutMs: 1000,
      ...options,
    };
    this.members = Array.from({ length: listed.length + spares }, (_, index) => {
      const own = listed[index] ?? addressOf(index + 1, index % 2 === 0);
      const members = [...new Set([...listed, own])];
      return new Member(own.id, world.addMachine(own.host), { members, ...shared }, this.ledger);
    });
    this.listed = this.members.slice(0, listed.length);
    this.voters = this.members.slice(0, voters);
    this.machines = this.members.map(({ machine }) => machine);
  }

  get nowMs(): number {
    return this.world.scheduler.nowMs;
  }

  /** Of the members that think they lead, the one with the highest epoch. */
  get leader(): Member | undefined {
    const leaders = this.members.filter(({ role }) => role === 'leader' || role === 'standalone');
    return leaders.sort((a, b) => b.status!.epoch - a.status!.epoch)[0];
  }

  get followers(): Member[] {
    return this.members.filter(({ role }) => role === 'follower');
  }

  /** Lets simulated time pass. */
  pass(durationMs: number): Promise<void> {
    return this.world.scheduler.sleep(durationMs);
  }

  /** Waits for a condition, and fails the run if it takes too long. */
  async until(what: string, condition: () => unknown, withinMs = PATIENCE_MS): Promise<void> {
    for (const deadlineMs = this.nowMs + withinMs; !condition(); await this.pass(POLL_MS)) {
      if (this.nowMs >= deadlineMs) throw this.stuck(what, withinMs);
    }
  }

  /** Waits for a promise, and fails the run if it takes too long. */
  within<T>(what: string, promise: Promise<T>, withinMs = PATIENCE_MS): Promise<T> {
    const { scheduler } = this.world;
    const deadline = scheduler.after(withinMs, () => scheduler.abort(this.stuck(what, withinMs)));
    return promise.finally(() => deadline.cancel());
  }

  /** Waits until these members, or all that are listed, serve under one leader and have applied all that was committed before the call. */
  async settled(these?: readonly Member[]): Promise<Member> {
    const { lastZxid } = this.ledger;
    const isWith = (leader: Member, { status }: Member): boolean =>
      status !== undefined &&
      status.role !== 'looking' &&
      status.epoch === leader.status!.epoch &&
      status.zxid >= lastZxid;
    await this.until('the members to serve under one leader', () => {
      const { leader } = this;
      const members = these ?? this.listed;
      return leader !== undefined && members.includes(leader) && members.every((member) => isWith(leader, member));
    });
    return this.leader!;
  }

  /** Cuts these members off from the others, but not from clients. Returns the cure. */
  isolate(...members: Member[]): () => void {
    const inside = members.map(({ machine }) => machine);
    const outside = this.machines.filter((machine) => !inside.includes(machine));
    return this.world.partition(inside, outside);
  }

  /** Starts a process on a new machine. */
  addClientProcess(): Process {
    return this.world.addMachine(`client${this.world.machines.length - this.members.length}`).start();
  }

  /** The production client, given every member's address. */
  newClient(process: Process, options: ClientOptions): Client {
    const connectString = this.members.map(({ name }) => `${name}:${CLIENT_PORT}`).join();
    return new Client(connectString, { ...options, host: tappedHost(process, this.conversations) });
  }

  dial(process: Process, member: Member, credentials: Credentials): WireClient {
    const client = new WireClient(process, { host: member.name, port: CLIENT_PORT }, credentials);
    this.conversations.push(client.conversation);
    return client;
  }

  private onCommit({ zxid, config }: Entry, transaction: Buffer): void {
    checkDurable(zxid, transaction, this.voters);
    if (config === undefined) return;
    const withRole = (role: 'participant' | 'observer'): Member[] =>
      memberIds(config, role).map((id) => this.members[id - 1]);
    this.voters = withRole('participant');
    this.listed = [...this.voters, ...withRole('observer')];
    checkDurable(zxid, transaction, this.voters);
  }

  private stuck(what: string, waitedMs: number): Violation {
    const states = this.members.map(({ name, status }) =>
      status === undefined ? `${name} is down` : `${name} is ${status.role} at ${hex(status.zxid)}`,
    );
    return new Violation('progress', `waited ${waitedMs} ms for ${what}; ${states.join(', ')}`);
  }
}
