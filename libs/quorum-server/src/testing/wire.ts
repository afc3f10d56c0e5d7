import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import {
  type ConnectRequest,
  FrameDecoder,
  Op,
  OPEN_ACL,
  readConnectResponse,
  Reader,
  writeAcl,
  writeConnectRequest,
  Writer,
} from '@quorate/protocol';

export function frame(write: (out: Writer) => unknown): Buffer {
  const out = new Writer();
  const start = out.beginFrame();
  write(out);
  return out.endFrame(start).take();
}

export const request = (xid: number, op: number, write: (out: Writer) => unknown = () => null) =>
  frame((out) => write(out.int(xid).int(op)));

export const createRequest = (xid: number, path: string, mode = 0) =>
  request(xid, Op.Create, (out) => writeAcl(out.string(path).string(''), OPEN_ACL).int(mode));

export const handshake = (fields: Partial<ConnectRequest> = {}) =>
  frame((out) =>
    writeConnectRequest(out, {
      lastZxidSeen: 0,
      timeoutMs: 30_000,
      sessionId: 0n,
      password: Buffer.alloc(16),
      readOnly: false,
      ...fields,
    }),
  );

/** A bare socket, for what a well-behaved client would never send. */
export class Wire {
  readonly socket: Socket;
  readonly closed: Promise<void>;
  private readonly frames: Reader[] = [];
  private wake = () => {};

  constructor(port: number) {
    const decoder = new FrameDecoder(1 << 30);
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true }).on('error', () => undefined);
    this.closed = new Promise((resolve) => this.socket.on('close', () => resolve()));
    this.socket.on('close', () => this.wake());
    this.socket.on('data', (chunk) => {
      decoder.feed(chunk);
      for (let next = decoder.next(); next !== null; next = decoder.next())
        this.frames.push(Reader.of(Buffer.from(next.rest())));
      this.wake();
    });
  }

  static async open(port: number, fields?: Partial<ConnectRequest>) {
    const wire = new Wire(port).send(handshake(fields));
    const reply = await wire.next();
    return { wire, session: reply && readConnectResponse(reply) };
  }

  send(...frames: Buffer[]): this {
    this.socket.write(Buffer.concat(frames));
    return this;
  }

  /** Null once the server has closed the connection. */
  async next(): Promise<Reader | null> {
    while (this.frames.length === 0 && !this.socket.closed) await new Promise<void>((resolve) => (this.wake = resolve));
    return this.frames.shift() ?? null;
  }

  async reply() {
    const body = await this.next();
    return body && { xid: body.int(), zxid: body.long(), error: body.int(), body };
  }

  async end(): Promise<void> {
    if (!this.socket.closed) await once(this.socket.destroy(), 'close');
  }
}
