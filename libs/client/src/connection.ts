import type { Address, Socket } from '@quorate/host';
import {
  type ConnectRequest,
  type ConnectResponse,
  DecodeError,
  FrameDecoder,
  Op,
  readConnectResponse,
  type Reader,
  writeConnectRequest,
  Writer,
  Xid,
} from '@quorate/protocol';
import { ClientError, requestError } from './errors';
import type { Settings } from './options';
import { Queue } from './queue';
import type { Request } from './request';

const MAX_REPLY_BYTES = 1 << 30;
/** Requests stay unencoded while this much awaits the socket. It must be above the 64 KiB that arms `onDrain`. */
const MAX_UNSENT_BYTES = 256 << 10;
const MAX_XID = 0x7fff_ffff;

export interface ConnectionListener {
  onHandshake(response: ConnectResponse): void;
  onEvent(type: number, path: string, zxid: number): void;
  /** Called before the request is settled. */
  onReply(request: Request, zxid: number): void;
  /** There may be room for more requests. */
  onProgress(): void;
  onClose(reason: string): void;
}

/** One socket to one server: it frames requests and matches replies to them. It knows no time and retries nothing. */
export class Connection {
  private readonly socket: Socket;
  private readonly decoder = new FrameDecoder(MAX_REPLY_BYTES);
  private readonly output = new Writer(4096);
  private readonly inFlight = new Queue<Request>();
  /** Their replies carry fixed xids, and may overtake others. */
  private readonly pings = new Queue<Request>();
  private readonly auths = new Queue<Request>();
  private phase: 'handshake' | 'open' | 'ended' = 'handshake';
  private lastXid = 0;

  constructor(
    readonly address: Address,
    handshake: ConnectRequest,
    private readonly settings: Settings,
    private readonly listener: ConnectionListener,
  ) {
    this.socket = settings.host.network.connect(
      address,
      {
        onData: (chunk) => this.receive(chunk),
        onDrain: () => listener.onProgress(),
        onClose: (error) => listener.onClose(describeClose(error)),
      },
      settings.tls,
    );
    const start = this.output.beginFrame();
    writeConnectRequest(this.output, handshake).endFrame(start);
    this.flush();
  }

  get hasRoom(): boolean {
    return (
      this.inFlight.length < this.settings.maxInFlight &&
      this.output.length + this.socket.unsentBytes < MAX_UNSENT_BYTES
    );
  }

  /** Encodes the request for the next {@link flush}, or rejects it. */
  add(request: Request, nowMs: number): void {
    const { output } = this;
    const { call } = request;
    const xid = call.op === Op.Ping ? Xid.Ping : call.op === Op.Auth ? Xid.Auth : this.nextXid();
    const start = output.beginFrame();
    try {
      call.encode(output.int(xid).int(call.op));
      this.checkSize(request, output.length - start - 4);
    } catch (error) {
      output.length = start;
      request.reject(error);
      return;
    }
    output.endFrame(start);
    request.xid = xid;
    request.sentAtMs = nowMs;
    request.timesSent++;
    this.queueFor(xid).push(request);
  }

  flush(): void {
    if (this.output.length === 0) return;
    this.socket.write(this.output.written());
    this.output.clear();
  }

  /** Closes the socket, and returns the requests that were sent and not answered, pings aside. */
  end(): Request[] {
    this.phase = 'ended';
    this.socket.destroy();
    return [...this.auths.takeAll(), ...this.inFlight.takeAll()];
  }

  private nextXid(): number {
    return (this.lastXid = this.lastXid === MAX_XID ? 1 : this.lastXid + 1);
  }

  private queueFor(xid: number): Queue<Request> {
    return xid === Xid.Ping ? this.pings : xid === Xid.Auth ? this.auths : this.inFlight;
  }

  /** A server answers an oversized frame by closing the connection, which would cost other requests their outcome. */
  private checkSize({ call }: Request, bytes: number): void {
    const limit = this.settings.maxRequestBytes;
    if (bytes > limit) throw requestError(call, 'RequestTooLarge', `it takes ${bytes} bytes; the limit is ${limit}`);
  }

  private receive(chunk: Buffer): void {
    this.decoder.feed(chunk);
    try {
      for (let frame; this.phase !== 'ended' && (frame = this.decoder.next()) !== null;) this.handle(frame);
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
      this.listener.onClose(`its answer is not in ZooKeeper's protocol: ${error.message}`);
    }
    if (this.phase !== 'ended') this.listener.onProgress();
  }

  private handle(frame: Reader): void {
    if (this.phase === 'handshake') {
      this.phase = 'open';
      this.listener.onHandshake(readConnectResponse(frame));
      return;
    }
    const xid = frame.int();
    const zxid = frame.long();
    const errorNumber = frame.int();
    if (xid === Xid.WatchEvent) {
      const type = frame.int();
      frame.skip(4);
      this.listener.onEvent(type, frame.string(), zxid);
    } else {
      this.settle(xid, zxid, errorNumber, frame);
    }
  }

  private settle(xid: number, zxid: number, errorNumber: number, body: Reader): void {
    const queue = this.queueFor(xid);
    const request = queue.first;
    if (request?.xid !== xid) throw new DecodeError(`the reply with xid ${xid} is out of order`);
    let result: unknown;
    let failure: ClientError | undefined;
    try {
      result = request.resultOf(errorNumber, body);
    } catch (error) {
      // A reply that cannot be decoded leaves its request in flight, with an unknown outcome.
      if (!(error instanceof ClientError)) throw error;
      failure = error;
    }
    queue.shift();
    this.listener.onReply(request, zxid);
    if (failure === undefined) request.resolve(result as never);
    else request.reject(failure);
  }
}

export function describeClose(error: Error | undefined): string {
  if (error === undefined) return 'the server closed the connection';
  return (error as NodeJS.ErrnoException).code ?? error.message;
}
