import { type Address, formatAddress, type Host, type Socket, type SocketHandler } from '@quorate/host';
import { DecodeError, type Reader, Writer } from '@quorate/protocol';
import { Channel, type Link, type LinkHandler } from '@quorate/zab';
import { createHmac, timingSafeEqual } from 'node:crypto';
import type { MemberAddress } from '../config/members';
import type { Settings } from '../config/options';
import type { EventLoop } from '../event-loop';
import { Port } from '../port';
import { type Greeter, PeerLink } from './peer-link';

const MAGIC = 0x51524154;
const PROTOCOL_VERSION = 1;
const NONCE_BYTES = 16;
const GREETING_TICKS = 50;
const MAX_GREETING_LINKS = 256;
const WRONG_SECRET = 'it has another secret. Give every member the same QUORATE_PEER_SECRET';

/** What the network needs to know of the ensemble, which can change while it runs. */
export interface Directory {
  find(id: number): MemberAddress | undefined;
  /** The quorum address that a member has announced, for one that `find` does not know yet. */
  announcedBy(id: number): string | undefined;
  accept(channel: Channel, link: Link): LinkHandler | null;
}

const CHANNELS = [Channel.Election, Channel.Quorum];

function addressOf({ host, quorumPort, electionPort }: MemberAddress, channel: Channel): Address {
  return { host, port: channel === Channel.Quorum ? quorumPort : electionPort };
}

/**
 * Dials and accepts peers. The dialler says `magic, version, its id, the callee's id, channel, nonce`, and gets a
 * nonce. Then it, and after it the callee, sends an HMAC of all that. So a stranger learns nothing to guess from.
 */
export class PeerNetwork {
  /** Where followers reach this member. */
  quorumAddress = '';
  private readonly ports: readonly Port[];
  private greeting: PeerLink[] = [];
  /** A peer that is refused tries ten times a second, so each reason is logged once. */
  private readonly reported = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly loop: EventLoop,
    private readonly directory: Directory,
  ) {
    this.ports = CHANNELS.map(
      (channel) =>
        new Port(
          host.network,
          Channel[channel].toLowerCase(),
          (socket) => this.accept(socket, channel),
          settings.peerTls,
        ),
    );
  }

  async listenAs(own: MemberAddress): Promise<void> {
    this.quorumAddress = formatAddress(addressOf(own, Channel.Quorum));
    const listening = this.settings.quorumListenOnAllIPs ? { ...own, host: '' } : own;
    for (const channel of CHANNELS) await this.ports[channel].listenOn(addressOf(listening, channel));
  }

  dial(peerId: number, channel: Channel, handler: LinkHandler): Link {
    const out = new Writer().int(MAGIC).int(PROTOCOL_VERSION).long(this.settings.myId).long(peerId).byte(channel);
    const hello = out.raw(this.host.random.bytes(NONCE_BYTES)).take();
    let transcript: Buffer | null = null;
    const link = this.newLink(`the member ${peerId}`, (from) => {
      if (transcript === null)
        return link.greet(this.proof('dialler', (transcript = Buffer.concat([hello, from.rest()]))));
      this.verify('callee', transcript, from);
      link.open();
    });
    link.peerId = peerId;
    link.handler = handler;
    link.socket = this.host.network.connect(this.locate(peerId, channel), link, this.settings.peerTls);
    link.greet(hello);
    return link;
  }

  tick(): void {
    for (const link of this.greeting) if (++link.silentTicks > GREETING_TICKS) this.dropGreeting(link);
    this.greeting = this.greeting.filter(({ isGreeting }) => isGreeting);
  }

  close(): void {
    for (const port of this.ports) port.close();
    for (const link of this.greeting) this.dropGreeting(link);
  }

  private accept(socket: Socket, channel: Channel): SocketHandler {
    const link = this.newLink(socket.remote.host, this.answer(channel));
    link.socket = socket;
    if (this.greeting.push(link) > MAX_GREETING_LINKS) this.dropGreeting(this.greeting.shift()!);
    return link;
  }

  private dropGreeting(link: PeerLink): void {
    if (link.isGreeting) link.close();
  }

  private answer(channel: Channel): Greeter {
    let transcript: Buffer | null = null;
    return (from, link) => {
      if (transcript === null) {
        const nonce = this.host.random.bytes(NONCE_BYTES);
        transcript = Buffer.concat([from.memory.bytes.subarray(from.at, from.end), nonce]);
        link.peerId = this.readHello(from, channel);
        return link.greet(nonce);
      }
      this.verify('dialler', transcript, from);
      link.greet(this.proof('callee', transcript));
      link.open();
      link.handler = this.directory.accept(channel, link);
      if (link.handler === null) link.close();
    };
  }

  private readHello(from: Reader, channel: Channel): number {
    const { reconfigEnabled, myId } = this.settings;
    if (from.int() !== MAGIC) throw new DecodeError('it is not a Quorate member');
    const version = from.int();
    if (version !== PROTOCOL_VERSION) {
      throw new DecodeError(`it speaks peer protocol ${version}, and this member ${PROTOCOL_VERSION}`);
    }
    const [peerId, calleeId, wanted] = [from.long(), from.long(), from.byte()];
    // A member that is about to be added must catch up first, so with reconfiguration the secret alone lets it in.
    const known = reconfigEnabled || this.directory.find(peerId) !== undefined;
    if (peerId === myId || !known || calleeId !== myId || wanted !== channel) {
      throw new DecodeError(
        `as the member ${peerId}, it does not fit the member list. Give every member the same list`,
      );
    }
    return peerId;
  }

  private proof(side: string, transcript: Buffer): Buffer {
    return createHmac('sha256', this.settings.peerSecret).update(side).update(transcript).digest();
  }

  private verify(side: string, transcript: Buffer, from: Reader): void {
    const expected = this.proof(side, transcript);
    if (from.remaining !== expected.length || !timingSafeEqual(from.rest(), expected))
      throw new DecodeError(WRONG_SECRET);
  }

  private newLink(peerName: string, greeter: Greeter): PeerLink {
    return new PeerLink(this.loop, greeter, (reason) => {
      const message = `Closed the peer link with ${peerName}: ${reason}.`;
      if (!this.reported.has(message)) this.settings.log('warn', message);
      if (this.reported.size > 1000) this.reported.clear();
      this.reported.add(message);
    });
  }

  private locate(id: number, channel: Channel): Address {
    const member = this.directory.find(id);
    if (member !== undefined) return addressOf(member, channel);
    const [, host = '', port] = /^\[?(.*?)\]?:(\d+)$/.exec(this.directory.announcedBy(id) ?? '') ?? [];
    return { host, port: Number(port) };
  }
}
