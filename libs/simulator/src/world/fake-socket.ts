import type { Address, Socket, SocketHandler } from '@quorate/host';
import type { Link } from './link';
import type { Process } from './process';
import { systemError } from './system-error';

const DRAIN_THRESHOLD_BYTES = 64 << 10;
const MAX_READ_BYTES = 64 << 10;
const SCRIBBLE = 0xdb;

interface Segment {
  bytes: Buffer;
  readonly sentAtMs: number;
}

/** One end of a TCP connection. It holds the bytes that it has written until the other end has read them. */
export class FakeSocket implements Socket {
  handler: SocketHandler | null = null;
  peer: FakeSocket | null = null;
  /** Its owner has closed it, or has been told that it is closed. */
  closed = false;
  private link!: Link;
  /** Written, and still in the writer's own memory. */
  private readonly unsent: Uint8Array[] = [];
  private unsentLength = 0;
  /** Taken by the system. */
  private readonly inFlight: Segment[] = [];
  private inFlightLength = 0;
  private owesDrain = false;
  /** The peer has yet to learn that this end is closed. */
  private owesClose = false;
  private readsPaused = false;
  /** An attempt to deliver is pending. There is never more than one, which keeps the stream in order. */
  private delivering = false;
  private stalledUntilMs = 0;

  constructor(
    readonly process: Process,
    readonly localPort: number,
    readonly remote: Address,
  ) {
    if (process.alive) process.world.sockets.add(this);
    else this.closed = true;
  }

  get unsentBytes(): number {
    return this.unsentLength;
  }

  write(bytes: Uint8Array): void {
    if (this.closed || bytes.length === 0) return;
    this.unsent.push(Buffer.from(bytes));
    this.unsentLength += bytes.length;
    this.send();
    if (this.unsentLength >= DRAIN_THRESHOLD_BYTES) this.owesDrain = true;
  }

  pause(): void {
    this.readsPaused = true;
  }

  resume(): void {
    this.readsPaused = false;
    this.peer?.send();
  }

  end(): void {
    if (this.closed) return;
    this.close();
    this.owesClose = true;
    this.send();
  }

  /** What the system has taken may still arrive, but need not. */
  destroy(): void {
    if (this.closed) return;
    this.discard(this.process.dice.chance(0.5));
    this.end();
  }

  /** The process has ended. After a power cut, the peer finds out only by sending to the restarted machine. */
  abandon(tellPeer: boolean): void {
    if (tellPeer) return this.destroy();
    this.close();
    this.discard(this.process.dice.chance(0.5));
  }

  adopt(handler: SocketHandler): void {
    if (!this.closed) this.handler = handler;
    this.peer?.send();
  }

  join(peer: FakeSocket): void {
    this.peer = peer;
    this.link = this.process.world.link(this.process.machine, peer.process.machine);
    this.send();
  }

  /** Holds up what this end sends, on this connection alone. */
  stall(durationMs: number): void {
    this.stalledUntilMs = Math.max(this.stalledUntilMs, this.process.scheduler.nowMs + durationMs);
  }

  /** Breaks the connection, as a router might. Each end finds out in its own time. */
  reset(): void {
    this.resetUnnoticed();
    this.hearOfReset();
  }

  /** Breaks the connection so that only the other end finds out. To this one it falls silent. */
  resetUnnoticed(): void {
    for (const end of this.peer === null ? [this] : [this, this.peer]) {
      end.discard(true);
      end.stall(Infinity);
    }
    this.peer?.hearOfReset();
  }

  /** Tells the owner that the connection is over. */
  fail(error?: Error): void {
    this.process.deliver(() => {
      const { handler } = this;
      if (this.closed) return;
      this.close();
      this.discard(true);
      handler?.onClose(error);
    });
  }

  private hearOfReset(): void {
    const { scheduler, dice } = this.process;
    scheduler.after(dice.scale(0.1, 50), () => this.fail(systemError('ECONNRESET', 'read')));
  }

  private close(): void {
    this.closed = true;
    this.handler = null;
    this.process.world.sockets.delete(this);
    this.resume();
  }

  private discard(inFlightToo: boolean): void {
    this.unsent.length = this.unsentLength = 0;
    if (inFlightToo) this.inFlight.length = this.inFlightLength = 0;
  }

  /** Moves what fits from the writer's memory into the system's, and arranges the next delivery. */
  private send(): void {
    if (this.peer === null) return;
    const { scheduler, world, dice } = this.process;
    while (this.unsent.length > 0 && this.inFlightLength < world.network.windowBytes) {
      const first = this.unsent[0];
      const length = Math.min(first.length, world.network.windowBytes - this.inFlightLength);
      if (length === first.length) this.unsent.shift();
      else this.unsent[0] = first.subarray(length);
      const bytes = Buffer.allocUnsafe(length);
      bytes.set(length === first.length ? first : first.subarray(0, length));
      this.inFlight.push({ bytes, sentAtMs: scheduler.nowMs });
      this.unsentLength -= length;
      this.inFlightLength += length;
    }
    if (this.delivering || (this.inFlight.length === 0 && !this.owesClose)) return;
    this.delivering = true;
    const transferMs = Math.min(this.inFlight[0]?.bytes.length ?? 0, MAX_READ_BYTES) / this.link.bytesPerMs;
    const sentAtMs = this.inFlight[0]?.sentAtMs ?? scheduler.nowMs;
    const arrivalMs = sentAtMs + this.latencyMs() * dice.between(1, 1.5);
    scheduler.at(Math.max(arrivalMs, scheduler.nowMs + 0.01) + transferMs, this.arrive);
  }

  private latencyMs(): number {
    return this.process.world.network.latencyMs + this.link.extraLatencyMs;
  }

  private readonly arrive = (): void => {
    const { scheduler } = this.process;
    const peer = this.peer!;
    if (this.stalledUntilMs === Infinity) return;
    if (this.stalledUntilMs > scheduler.nowMs) scheduler.at(this.stalledUntilMs, this.arrive);
    else if (this.link.blocks > 0 || !peer.process.machine.powered) this.link.waiting.push(this.arrive);
    else if (peer.closed) this.bounce();
    else if (peer.process.paused) peer.process.deliver(this.arrive);
    else this.handOver(peer);
  };

  /** A closed end answers whatever arrives with a reset. */
  private bounce(): void {
    this.discard(true);
    this.delivering = this.owesClose = false;
    if (this.closed) return;
    this.peer!.owesClose = true;
    this.peer!.send();
  }

  private handOver(peer: FakeSocket): void {
    this.delivering = false;
    if (peer.readsPaused || peer.handler === null) return;
    if (this.inFlight.length === 0) {
      if (this.owesClose) peer.fail();
      return;
    }
    const chunk = this.takeChunk();
    this.send();
    if (this.owesDrain && this.unsentLength === 0) {
      this.owesDrain = false;
      this.process.endOfTurn(() => this.handler?.onDrain?.());
    }
    peer.handler.onData(chunk);
    // A reader that keeps a chunk will find nonsense in it, as it might in production.
    chunk.fill(SCRIBBLE);
  }

  /** All that has arrived by now, or any part of it. */
  private takeChunk(): Buffer {
    const { scheduler, world, dice } = this.process;
    const { inFlight } = this;
    const arrivedIfSentByMs = this.link.bytesPerMs === Infinity ? scheduler.nowMs - this.latencyMs() : -Infinity;
    let count = 1;
    while (count < inFlight.length && inFlight[count].sentAtMs <= arrivedIfSentByMs) count++;
    const { sentAtMs } = inFlight[0];
    let chunk = count === 1 ? inFlight.shift()!.bytes : Buffer.concat(inFlight.splice(0, count).map((s) => s.bytes));
    let length = Math.min(chunk.length, MAX_READ_BYTES);
    if (length > 1 && dice.chance(world.network.fragmentation)) {
      length = dice.integer(1, length - 1);
      world.count('fragmented read');
    }
    if (length < chunk.length) {
      inFlight.unshift({ bytes: chunk.subarray(length), sentAtMs });
      chunk = chunk.subarray(0, length);
    }
    this.inFlightLength -= length;
    return chunk;
  }
}
