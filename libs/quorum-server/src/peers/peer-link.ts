import type { Socket, SocketHandler } from '@quorate/host';
import { DecodeError, FrameDecoder, type Reader, Writer } from '@quorate/protocol';
import type { Link, LinkHandler } from '@quorate/zab';
import type { EventLoop, Flushable } from '../event-loop';

const MAX_HANDSHAKE_FRAME_BYTES = 256;
const MAX_MESSAGE_BYTES = 1 << 30;
const KEPT_BUFFER_BYTES = 2 << 20;

/** Takes the frames of a handshake, and calls `open` when the peer has proved itself. It throws to refuse. */
export type Greeter = (from: Reader, link: PeerLink) => void;

/** Messages between two members: each a frame that starts with its type. None passes before the handshake is done. */
export class PeerLink implements Link, SocketHandler, Flushable {
  peerId = 0;
  silentTicks = 0;
  socket!: Socket;
  handler: LinkHandler | null = null;
  private opened = false;
  private closed = false;
  private deferred = false;
  private openFrame = -1;
  private readonly out = new Writer();
  private readonly decoder = new FrameDecoder(MAX_HANDSHAKE_FRAME_BYTES);

  constructor(
    private readonly loop: EventLoop,
    private readonly greeter: Greeter,
    private readonly onRefused: (reason: string) => void,
  ) {}

  get isGreeting(): boolean {
    return !this.opened && !this.closed;
  }

  greet(frame: Buffer): void {
    this.socket.write(new Writer().buffer(frame).take());
  }

  open(): void {
    this.opened = true;
    this.decoder.maxFrameBytes = MAX_MESSAGE_BYTES;
    this.flush();
  }

  send(type: number): Writer {
    const { out } = this;
    if (this.openFrame !== -1) out.endFrame(this.openFrame);
    if (!this.deferred) this.loop.defer(this);
    this.deferred = true;
    this.openFrame = out.beginFrame();
    return out.byte(type);
  }

  flush(): void {
    const { out, socket } = this;
    this.deferred = false;
    if (this.openFrame === -1 || !this.opened || this.closed) return;
    out.endFrame(this.openFrame);
    this.openFrame = -1;
    socket.write(out.written());
    out.recycle(KEPT_BUFFER_BYTES);
  }

  close(): void {
    if (this.closed) return;
    this.flush();
    this.closed = true;
    if (this.opened) this.socket.end();
    else this.socket.destroy();
  }

  onData(chunk: Buffer): void {
    this.silentTicks = 0;
    this.loop.guard(() => {
      try {
        this.readFrames(chunk);
      } catch (error) {
        if (!(error instanceof DecodeError)) throw error;
        this.onRefused(error.message);
        this.onClose();
      }
    });
  }

  onClose(error?: Error): void {
    if (this.closed) return;
    if (error !== undefined && /TLS|SSL|CERT|SIGNATURE/.test(`${(error as { code?: string }).code}`)) {
      this.onRefused(`TLS failed (${(error as { code?: string }).code})`);
    }
    this.closed = true;
    this.socket.end();
    this.loop.guard(() => this.handler?.onClose());
  }

  private readFrames(chunk: Buffer): void {
    const { decoder } = this;
    decoder.feed(chunk);
    for (let frame = decoder.next(); frame !== null && !this.closed; frame = decoder.next()) {
      if (this.opened) this.handler?.onMessage(frame.byte(), frame);
      else this.greeter(frame, this);
    }
  }
}
