import { type Reader, SESSIONS_PATH, Span } from '@quorate/protocol';

const PREFIX = Span.of(`${SESSIONS_PATH}/`);
const scratch = new Span();

/** The session that a virtual znode below {@link SESSIONS_PATH} stands for. */
export function sessionAt(path: Span): bigint | null {
  if (!path.startsWith(PREFIX)) return null;
  const digits = /^(?:0x)?([\da-f]{1,16})$/.exec(path.key().slice(PREFIX.length))?.[1];
  return digits === undefined ? null : BigInt.asIntN(64, BigInt(`0x${digits}`));
}

/** {@link sessionAt} for the path that a request starts with. The request is left unread, and may be malformed. */
export function sessionNamedIn({ memory, at, remaining }: Reader): bigint | null {
  const length = remaining < 4 ? -1 : memory.view.getInt32(at);
  return length > remaining - 4 ? null : sessionAt(scratch.set(memory, at + 4, length));
}
