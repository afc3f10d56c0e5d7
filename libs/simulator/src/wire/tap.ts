import { type Address, formatAddress, type Host, type Socket, type SocketHandler } from '@quorate/host';
import type { Conversation, Exchange, Notification, Reply } from '../checks/history';
import { show, Violation } from '../checks/violation';
import type { FakeSocket } from '../world/fake-socket';
import type { Process } from '../world/process';
import { type Input, splitFrames } from './bytes';
import { ERROR, hex } from './messages';
import { readEvent, readResult } from './replies';
import { readHandshake, readRequest } from './requests';

const EVENT_XID = -1;
export const PING_XID = -2;

interface Unanswered {
  readonly xid: number;
  readonly opcode: number;
  readonly exchange: Exchange;
}

/** A client's socket that writes down all that passes through it. */
export class Tap implements Socket {
  readonly conversation: Conversation;
  readonly socket: FakeSocket;
  private readonly unanswered: Unanswered[] = [];
  /** Pings are answered in order among themselves, but may overtake other requests. */
  private readonly unansweredPings: Unanswered[] = [];
  private readonly sent = splitFrames((frame) => this.guarded(() => this.onSent(frame)));

  constructor(
    private readonly process: Process,
    readonly remote: Address,
    handler: SocketHandler,
  ) {
    const received = splitFrames((frame) => this.guarded(() => this.onReceived(frame)));
    this.socket = process.network.connect(remote, {
      onData: (chunk) => {
        received(chunk);
        handler.onData(chunk);
      },
      onDrain: () => handler.onDrain?.(),
      onClose: (error) => {
        this.conversation.droppedAtMs = process.scheduler.nowMs;
        this.trace(`dropped ${error?.message ?? ''}`);
        handler.onClose(error);
      },
    });
    const address = formatAddress({ host: process.machine.address, port: this.socket.localPort });
    this.conversation = { address, server: remote.host, exchanges: [], received: [] };
  }

  get unsentBytes(): number {
    return this.socket.unsentBytes;
  }

  write(bytes: Uint8Array): void {
    if (!this.socket.closed) this.sent(bytes);
    this.socket.write(bytes);
  }

  pause(): void {
    this.socket.pause();
  }

  resume(): void {
    this.socket.resume();
  }

  end(): void {
    this.socket.end();
  }

  destroy(): void {
    this.socket.destroy();
  }

  private onSent(frame: Input): void {
    const { conversation } = this;
    const atMs = this.process.scheduler.nowMs;
    const xid = frame.int();
    if (conversation.hello === undefined) {
      const seenZxid = frame.long();
      conversation.hello = { ...readHandshake(frame), seenZxid, atMs };
      return this.trace(`> hello, session ${hex(conversation.hello.sessionId)}, seen ${hex(seenZxid)}`);
    }
    const opcode = frame.int();
    const exchange = { request: readRequest(opcode, frame), sentAtMs: atMs };
    conversation.exchanges.push(exchange);
    (xid === PING_XID ? this.unansweredPings : this.unanswered).push({ xid, opcode, exchange });
    if (this.process.world.trace) this.trace(`> ${show(exchange.request)}`);
  }

  private onReceived(frame: Input): void {
    const { conversation } = this;
    const atMs = this.process.scheduler.nowMs;
    const xid = frame.int();
    if (conversation.welcome === undefined) {
      const welcome = (conversation.welcome = { ...readHandshake(frame), atMs });
      return this.trace(`< welcome, session ${hex(welcome.sessionId)}, timeout ${welcome.timeoutMs}`);
    }
    const [zxid, error] = [frame.long(), frame.int()];
    let item: Reply | Notification;
    if (xid === EVENT_XID) {
      item = { event: readEvent(frame), zxid, atMs };
    } else {
      const next = (xid === PING_XID ? this.unansweredPings : this.unanswered).shift();
      if (next?.xid !== xid) {
        throw new Violation('session order', `${conversation.address} got reply ${xid} when ${next?.xid} was due`);
      }
      const result = error === ERROR.ok ? readResult(next.opcode, frame) : { error };
      item = next.exchange.reply = { exchange: next.exchange, zxid, result, atMs };
    }
    conversation.received.push(item);
    if (this.process.world.trace) this.trace(`< ${hex(zxid)} ${show('event' in item ? item.event : item.result)}`);
  }

  /** The client under test must not get the chance to swallow what the tap throws. */
  private guarded(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.process.scheduler.abort(error);
    }
  }

  private trace(message: string): void {
    this.process.world.trace?.(this.process.name, `${this.conversation.address} ${this.remote.host} ${message}`);
  }
}

/** The process's host, with every outgoing connection written down in `conversations`. */
export function tappedHost(process: Process, conversations: Conversation[]): Host {
  const connect = (address: Address, handler: SocketHandler): Socket => {
    const tap = new Tap(process, address, handler);
    conversations.push(tap.conversation);
    return tap;
  };
  return { ...process.host, network: { listen: process.network.listen.bind(process.network), connect } };
}
