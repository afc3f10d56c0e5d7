import { DecodeError, Reader, Writer } from '@quorate/protocol';
import { Identities } from '@quorate/tree';
import { Channel, type Link, type LinkHandler, Member } from '@quorate/zab';
import { Clients } from '../../libs/quorum-server/src/clients/clients';
import { resolveSettings } from '../../libs/quorum-server/src/config/options';
import { EventLoop } from '../../libs/quorum-server/src/event-loop';
import { PeerNetwork } from '../../libs/quorum-server/src/peers/peer-network';
import { ReplicatedState } from '../../libs/quorum-server/src/replicated-state';
import { DiskStore, TreeApplication } from '../../libs/quorum-server/src/replication';
import { NEW_MEMBER } from '../../libs/storage/src/state-file';
import { MemoryHost, MemorySocket } from './memory-host';
import { type Dice, inPieces, mutate, mutateOneOf } from './mutate';
import type { Round } from './round';
import { encode, framed, WRITES } from './samples';

const STEPS = 60;
const BODIES = WRITES.map(([op, fields]) => [op, encode(fields)] as const);
const IDENTITIES = new Identities([{ scheme: 'ip', id: '127.0.0.1' }]);
const nothing = () => undefined;
const rethrow = (error: Error) => {
  throw error;
};

function settingsOf(myId: number, observer: boolean, retainedHistoryBytes: number) {
  const members = [1, 2].map((id) => ({
    id,
    host: '127.0.0.1',
    quorumPort: id,
    electionPort: 10 + id,
    observer: observer && id === 1,
  }));
  return resolveSettings({
    dataDir: '/',
    myId,
    members,
    retainedHistoryBytes,
    extendedTypesEnabled: true,
    maxCnxns: 0,
    log: nothing,
  });
}

/** The smaller member votes or observes, and catches up from the history or from a snapshot. */
const PAIRS = [false, true].flatMap((observer) =>
  [0, 1 << 20].map((kept) => [1, 2].map((id) => settingsOf(id, observer, kept))),
);

/** One end of a link whose handshake is done. */
class End implements Link {
  silentTicks = 0;
  open = true;
  other!: End;
  handler: LinkHandler | null = null;

  constructor(
    readonly peerId: number,
    private readonly pair: Pair,
  ) {}

  send(type: number): Writer {
    const out = new Writer(128).byte(type);
    if (this.open) this.pair.host.clock.endOfTurn(() => this.pair.deliver(this.other, out.written()));
    return out;
  }

  close(): void {
    if (this.open) this.pair.host.clock.endOfTurn(() => this.other.lose());
    this.open = false;
  }

  lose(): void {
    if (!this.open) return;
    this.close();
    this.handler?.onClose();
  }
}

/** Two real members without disks. Whatever they say to each other may be changed on the way. */
class Pair {
  readonly host: MemoryHost;
  readonly nodes: { member: Member; clients: Clients }[];
  readonly ends: End[] = [];
  changeRate = 0;
  private messages = 0;

  constructor(
    private readonly dice: Dice,
    private readonly round: Round,
  ) {
    this.host = new MemoryHost(dice);
    this.nodes = dice.pick(PAIRS).map((settings) => this.start(settings));
  }

  deliver(end: End, valid: Buffer): void {
    const { dice, round } = this;
    // Two members that have been told lies may retry without end, where a real network would take its time.
    if (!end.open || ++this.messages > 50 * STEPS) return;
    const changes = round.goesOn && dice.chance(this.changeRate);
    const keepsType = changes && valid.length > 1 && dice.chance(0.9);
    const bytes = !changes
      ? valid
      : round.input(
          keepsType ? Buffer.concat([valid.subarray(0, 1), mutate(valid.subarray(1), dice)]) : mutate(valid, dice),
        );
    try {
      const from = Reader.of(bytes);
      end.handler?.onMessage(from.byte(), from);
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      end.lose();
    }
    if (changes) round.outcome(end.open);
  }

  private start(settings) {
    const { host } = this;
    const { myId: id, maxZxidCounter } = settings;
    const whenDurable = host.clock.endOfTurn;
    const receiveSnapshot = () => ({ add: (_, onStored) => whenDurable(onStored), install: nothing, abort: nothing });
    const storage = {
      backlogBytes: 0,
      append: nothing,
      truncateAfter: nothing,
      saveState: nothing,
      whenDurable,
      receiveSnapshot,
    } as never;
    const loop = new EventLoop(host.clock, rethrow);
    const state = new ReplicatedState(settings, host.random);
    const clients = new Clients(host, settings, loop, state, { commandFor: () => null, virtualNodes: () => 0 });
    const member: Member = new Member(
      { id, standalone: false, maxZxidCounter },
      {
        store: new DiskStore(storage, state, loop),
        application: new TreeApplication(host, storage, state, clients, nothing),
        dial: (peerId, channel, handler) => this.connect(id, peerId, channel, handler),
        addresses: () => ({ clientAddress: 'host:1', quorumAddress: 'host:2' }),
        monotonicMs: host.clock.monotonicMs,
        newClusterId: () => 7,
        requestFlush: () => whenDurable(() => member.flush()),
        log: nothing,
      },
      state.history,
      NEW_MEMBER,
    );
    return { member, clients };
  }

  private connect(id: number, peerId: number, channel: Channel, handler: LinkHandler): Link {
    const [near, far] = [new End(peerId, this), new End(id, this)];
    Object.assign(near, { other: far, handler });
    far.other = near;
    this.ends.push(near);
    this.host.clock.endOfTurn(() => (far.handler = this.nodes[peerId - 1].member.accept(channel, far)) ?? far.close());
    return near;
  }
}

function converse(dice: Dice, round: Round): void {
  const pair = new Pair(dice, round);
  const calmSteps = dice.integer(0, 8);
  const attachment = { connectionId: 1, memberId: 1, timeoutMs: 9000, clientAddress: 'host:3' };
  for (let step = 0, writes = -1; step < STEPS && round.goesOn; step++) {
    pair.changeRate = step < calmSteps ? 0 : dice.pick([0.2, 0.6]);
    const [op, body] = BODIES[Math.max(writes, 0) % BODIES.length];
    const { submitter } = (pair.nodes[0].clients.submitter ? pair.nodes[0] : pair.nodes[1]).clients;
    if (submitter === null || dice.chance(0.3)) for (const { member } of pair.nodes) member.tick();
    else if (writes++ < 0) submitter.attach({ sessionId: 0n, password: Buffer.alloc(16), lastZxidSeen: 0, attachment });
    else if (dice.chance(0.03)) submitter[dice.pick(['socketLost', 'expel'])](1);
    else submitter.write(1, IDENTITIES, op, Reader.of(body));
    if (dice.chance(0.05)) pair.ends.at(-1)?.lose();
    pair.host.endTurn();
  }
}

/** What a stranger can send: anything, before it has proved the secret. */
async function greet(dice: Dice, round: Round): Promise<void> {
  const host = new MemoryHost(dice);
  const [settings] = PAIRS[0];
  const directory = {
    find: (id) => settings.members.find((one) => one.id === id),
    announcedBy: nothing,
    accept: () => rethrow(new Error('a stranger got in')),
  };
  await new PeerNetwork(host, settings, new EventLoop(host.clock, rethrow), directory).listenAs(settings.members[0]);
  const hello = encode((out) => out.int(0x51524154).int(1).long(2).long(1).byte(Channel.Quorum).raw(Buffer.alloc(16)));
  const samples = [framed(hello), Buffer.concat([framed(hello), framed(Buffer.alloc(32))])];
  for (let count = 0; count < 50 && round.goesOn; count++) {
    const socket = new MemorySocket();
    const link = host.accept(socket);
    for (const piece of inPieces(round.input(mutateOneOf(samples, dice)), dice)) link.onData(piece);
    round.outcome(socket.open);
  }
}

/** A bad message may cost its link. Only a committed transaction that does not fit the tree may stop a member. */
export async function fuzzPeerMessages(dice: Dice, round: Round): Promise<void> {
  await greet(dice, round);
  while (round.goesOn) {
    try {
      converse(dice, round);
    } catch (error) {
      if (!/^the transaction \w+ cannot be applied/.test((error as Error).message)) throw error;
      round.stops++;
    }
  }
}
