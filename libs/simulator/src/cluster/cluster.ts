import type { ServerOptions } from '@quorate/quorum-server';
import { checkDurable } from '../checks/durability';
import type { Conversation, History } from '../checks/history';
import { Ledger } from '../checks/ledger';
import { Violation } from '../checks/violation';
import { hex } from '../wire/messages';
import { type Credentials, WireClient } from '../wire/wire-client';
import type { Machine } from '../world/machine';
import type { Process } from '../world/process';
import type { World } from '../world/world';
import { CLIENT_PORT, Member } from './member';

export const QUORUM_PORT = 2888;
export const ELECTION_PORT = 3888;
export const PEER_SECRET = 'the secret of a simulated ensemble';
const PATIENCE_MS = 20_000;
const POLL_MS = 10;

export interface Shape {
  readonly voters: number;
  readonly observers?: number;
  readonly options?: Partial<ServerOptions>;
}

/** An ensemble in a world, with the record of all that it commits and all that its clients see. */
export class Cluster implements History {
  readonly ledger = new Ledger((zxid, transaction) => checkDurable(zxid, transaction, this.voters));
  readonly entries = this.ledger.entries;
  readonly conversations: Conversation[] = [];
  readonly members: Member[];
  readonly voters: Member[];
  readonly machines: Machine[];

  constructor(
    readonly world: World,
    { voters, observers = 0, options }: Shape,
  ) {
    const members = Array.from({ length: voters + observers }, (_, index) => ({
      id: index + 1,
      host: `member${index + 1}`,
      quorumPort: QUORUM_PORT,
      electionPort: ELECTION_PORT,
      observer: index >= voters,
    }));
    const shared = {
      members,
      peerSecret: PEER_SECRET,
      extendedTypesEnabled: true,
      minSessionTimeoutMs: 1000,
      ...options,
    };
    this.members = members.map(
      ({ id, host, observer }) => new Member(id, observer, world.addMachine(host), shared, this.ledger),
    );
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

  /** Waits until these members serve under one leader and have applied all that was committed before the call. */
  async settled(members: readonly Member[] = this.members): Promise<Member> {
    const { lastZxid } = this.ledger;
    const isWith = (leader: Member, { status }: Member): boolean =>
      status !== undefined &&
      status.role !== 'looking' &&
      status.epoch === leader.status!.epoch &&
      status.zxid >= lastZxid;
    await this.until('the members to serve under one leader', () => {
      const { leader } = this;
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
    return this.world.addMachine(`client${this.world.machines.length - this.members.length + 1}`).start();
  }

  dial(process: Process, member: Member, credentials: Credentials): WireClient {
    const client = new WireClient(process, { host: member.name, port: CLIENT_PORT }, credentials);
    this.conversations.push(client.conversation);
    return client;
  }

  private stuck(what: string, waitedMs: number): Violation {
    const states = this.members.map(({ name, status }) =>
      status === undefined ? `${name} is down` : `${name} is ${status.role} at ${hex(status.zxid)}`,
    );
    return new Violation('progress', `waited ${waitedMs} ms for ${what}; ${states.join(', ')}`);
  }
}
