import type { Socket } from '@quorate/host';
import type { Writer } from '@quorate/protocol';

/** Sends what the writer holds, and empties it. Its memory is reused unless the socket still needs it. */
export function writeOut(socket: Socket, out: Writer, keepBytes: number): void {
  // Behind a backlog, a copy of the right size keeps the memory that is held equal to the bytes that are counted.
  const backlogged = socket.unsentBytes > 0;
  socket.write(backlogged ? Buffer.from(out.written()) : out.written());
  if (backlogged || socket.unsentBytes === 0) out.clear(keepBytes);
  else out.take();
}
