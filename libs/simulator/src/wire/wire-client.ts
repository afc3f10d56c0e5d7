import type { Address } from '@quorate/host';
import type { Conversation, Reply } from '../checks/history';
import type { Process } from '../world/process';
import { PING } from './build';
import type { Handshake, Request, WatchEvent } from './messages';
import { handshakeFrame, requestFrame } from './requests';
import { PING_XID, Tap } from './tap';

/** What a client carries from one connection to the next. */
export interface Credentials extends Handshake {
  readonly seenZxid: number;
}

export function newSession(timeoutMs: number): Credentials {
  return { sessionId: 0n, password: '\0'.repeat(16), timeoutMs, seenZxid: 0 };
}

/** One connection that sends just what it is told to: it neither pings nor reconnects by itself. */
export class WireClient {
  readonly tap: Tap;
  readonly conversation: Conversation;
  /** Whether the server gave it a session. */
  readonly welcomed: Promise<boolean>;
  private xid = 0;
  /** Each is called after all input until it returns true. */
  private waiters: (() => boolean)[] = [];

  constructor(
    readonly process: Process,
    address: Address,
    private readonly initial: Credentials,
  ) {
    const wake = (): void => this.wake();
    this.tap = new Tap(process, address, { onData: wake, onClose: wake });
    this.conversation = this.tap.conversation;
    this.tap.write(handshakeFrame(initial.seenZxid, initial));
    this.welcomed = this.await(() => this.conversation.welcome).then((welcome) => Boolean(welcome?.timeoutMs));
  }

  get closed(): boolean {
    return this.tap.socket.closed;
  }

  get credentials(): Credentials {
    const { welcome, received } = this.conversation;
    const seenZxid = received.reduce((seen, { zxid }) => Math.max(seen, zxid), this.initial.seenZxid);
    return { ...(welcome?.timeoutMs ? welcome : this.initial), seenZxid, readOnly: this.initial.readOnly };
  }

  get events(): WatchEvent[] {
    return this.conversation.received.filter((item) => 'event' in item).map(({ event }) => event);
  }

  /** Resolves with the reply, or with nothing if the connection ends first. */
  send(request: Request): Promise<Reply | undefined> {
    if (this.closed) return Promise.resolve(undefined);
    this.tap.write(requestFrame(request.op === 'ping' ? PING_XID : ++this.xid, request));
    const exchange = this.conversation.exchanges.at(-1)!;
    return this.await(() => exchange.reply);
  }

  /** Pings until the connection ends. */
  keepAlive(intervalMs: number): this {
    this.process.after(intervalMs, () => {
      if (!this.closed) void this.keepAlive(intervalMs).send(PING);
    });
    return this;
  }

  close(): void {
    this.tap.destroy();
    this.wake();
  }

  private await<T>(find: () => T | undefined): Promise<T | undefined> {
    return new Promise((resolve) => {
      this.waiters.push(() => {
        const found = find();
        if (found === undefined && !this.closed) return false;
        resolve(found);
        return true;
      });
    });
  }

  private wake(): void {
    this.waiters = this.waiters.filter((isDone) => !isDone());
  }
}
