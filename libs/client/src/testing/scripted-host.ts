import type { Address, SocketHandler } from '@quorate/host';
import {
  type ConnectRequest,
  FrameDecoder,
  readConnectRequest,
  Reader,
  StatAt,
  writeConnectResponse,
  Writer,
  Xid,
} from '@quorate/protocol';
import type { ClientHost } from '../options';

export interface SeenRequest {
  xid: number;
  op: number;
  body: Reader;
}

/** The server's end of one connection. It answers only when the test says so. */
class ScriptedSocket {
  handshake: ConnectRequest;
  readonly requests: SeenRequest[] = [];
  writes = 0;
  unsentBytes = 0;
  /** While true, what is written counts as unsent. */
  congested = false;
  destroyed = false;
  private readonly decoder = new FrameDecoder(1 << 30);

  constructor(
    readonly remote: Address,
    readonly handler: SocketHandler,
  ) {}

  write(bytes: Uint8Array) {
    this.writes++;
    if (this.congested) this.unsentBytes += bytes.length;
    if (Buffer.from(bytes).toString() === 'isro') return;
    this.decoder.feed(Buffer.from(bytes));
    for (let frame; (frame = this.decoder.next());) {
      if (!this.handshake) this.handshake = readConnectRequest(frame);
      else this.requests.push({ xid: frame.int(), op: frame.int(), body: Reader.of(Buffer.from(frame.rest())) });
    }
  }

  pause() {}
  resume() {}
  end() {}

  destroy() {
    this.destroyed = true;
  }

  accept({ sessionId = this.handshake.sessionId || 7n, timeoutMs = this.handshake.timeoutMs, readOnly = false } = {}) {
    this.send((writer) => writeConnectResponse(writer, { sessionId, timeoutMs, password: Buffer.alloc(16), readOnly }));
    return this;
  }

  /** Answers the oldest request. The default body is a blank Stat. */
  reply({ zxid = 1, error = 0, body = Buffer.alloc(StatAt.End) } = {}) {
    this.send((writer) => writer.int(this.requests.shift().xid).long(zxid).int(error).raw(body));
  }

  event(type: number, path: string, zxid: number) {
    this.send((writer) => writer.int(Xid.WatchEvent).long(zxid).int(0).int(type).int(3).string(path));
  }

  send(fill: (writer: Writer) => unknown) {
    const writer = new Writer();
    writer.beginFrame();
    fill(writer);
    this.handler.onData(writer.endFrame(0).written());
  }
}

/** A host whose time moves only in {@link advance}. */
export class ScriptedHost implements ClientHost {
  nowMs = 0;
  readonly sockets: ScriptedSocket[] = [];
  readonly timers = new Set<{ atMs: number; callback: () => void }>();

  readonly random = { fraction: () => 0.999, bytes: (length: number) => Buffer.alloc(length) };

  readonly clock = {
    monotonicMs: () => this.nowMs,
    wallMs: () => this.nowMs,
    endOfTurn: (callback: () => void) => void this.clock.after(0, callback),
    after: (delayMs: number, callback: () => void) => {
      const timer = { atMs: this.nowMs + delayMs, callback };
      this.timers.add(timer);
      return { cancel: () => void this.timers.delete(timer) };
    },
  };

  readonly network = {
    listen: () => Promise.reject(new Error('A client does not listen')),
    connect: (address: Address, handler: SocketHandler) => {
      this.sockets.push(new ScriptedSocket(address, handler));
      return this.socket;
    },
  };

  /** The latest. */
  get socket(): ScriptedSocket {
    return this.sockets.at(-1);
  }

  async advance(ms = 0) {
    const untilMs = this.nowMs + ms;
    for (;;) {
      await new Promise(setImmediate);
      const [next] = [...this.timers].sort((first, second) => first.atMs - second.atMs);
      if (next === undefined || next.atMs > untilMs) break;
      this.timers.delete(next);
      this.nowMs = next.atMs;
      next.callback();
    }
    this.nowMs = untilMs;
  }
}
