import type { Socket } from '@quorate/host';
import { Writer } from '@quorate/protocol';
import { writeOut } from '../write-out';

const MAX_SPARE = 2048;
/** A few spare buffers may stay large, for pipelines. The rest serve events that go to many connections at once. */
const LARGE_SPARE = 16;

/** Lends connections a buffer for one turn, so that an idle connection has none. */
export class OutputPool {
  private readonly spare: Writer[] = [];

  take(): Writer {
    return this.spare.pop() ?? new Writer();
  }

  /** Sends the buffer's content, and takes the buffer back. */
  send(out: Writer, socket: Socket): void {
    writeOut(socket, out, this.spare.length < LARGE_SPARE ? 512 << 10 : 16 << 10);
    if (this.spare.length < MAX_SPARE) this.spare.push(out);
  }
}
