import type { Socket } from '@quorate/host';
import { Writer } from '@quorate/protocol';

/** A few spare buffers may stay large, for pipelines. The rest serve events that go to many connections at once. */
const LARGE = { count: 8, bytes: 2 << 20 };
const SMALL = { count: 2048, bytes: 16 << 10 };

/** Lends connections a buffer for one turn, so that an idle connection has none. */
export class OutputPool {
  private readonly large: Writer[] = [];
  private readonly small: Writer[] = [];

  take(): Writer {
    return this.large.pop() ?? this.small.pop() ?? new Writer();
  }

  /** Sends the buffer's content, and takes the buffer back. */
  send(out: Writer, socket: Socket): void {
    const { large, small } = this;
    socket.write(out.written());
    out.clear(large.length < LARGE.count ? LARGE.bytes : SMALL.bytes);
    if (out.memory.bytes.length > SMALL.bytes) large.push(out);
    else if (small.length < SMALL.count) small.push(out);
  }
}
