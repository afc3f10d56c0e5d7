import { hex } from '../wire/messages';
import type { Conversation, History } from './history';
import type { Replayed } from './replay';
import { Violation } from './violation';

/** No clock in a simulation runs further than this from true time. */
export const MAX_CLOCK_DRIFT = 0.01;

/** Holds every handshake and every expiry to what the clients had been told. */
export function checkSessions({ conversations }: History, replayed: Replayed): void {
  for (const conversation of conversations) {
    if (conversation.welcome === undefined) continue;
    if (conversation.welcome.timeoutMs === 0) {
      checkRefusal(conversation, conversations, replayed);
      continue;
    }
    checkNoStepBack(conversation, conversations);
    // A read-only member promises nothing about the session, so only a client that has agreed may be given one.
    if (conversation.welcome.readOnly && conversation.hello?.readOnly) continue;
    if (replayed.attachments.get(conversation.address) !== conversation.welcome.sessionId) {
      const detail = `${conversation.address} was given a session that is not in the committed history`;
      throw new Violation('no acknowledged write lost', detail);
    }
    checkNoEarlyExpiry(conversation, replayed);
  }
}

/** For one client that was never paused. A read-only member renews nothing, so it must not go on with a session there. */
export function checkReadOnlyRenewsNothing(own: readonly Conversation[]): void {
  const deadlines = new Map<bigint, number>();
  for (const { address, hello, welcome, exchanges } of own) {
    if (hello === undefined || !welcome?.timeoutMs) continue;
    if (!welcome.readOnly) {
      const renewedMs = exchanges.findLast(({ reply }) => reply !== undefined)?.sentAtMs ?? hello.atMs;
      deadlines.set(welcome.sessionId, renewedMs + welcome.timeoutMs * (1 + 2 * MAX_CLOCK_DRIFT));
    } else if (exchanges.some(({ sentAtMs }) => sentAtMs > (deadlines.get(hello.sessionId) ?? Infinity))) {
      throw new Violation('session lifetime', `${address} kept ${hex(hello.sessionId)} on a read-only member's word`);
    }
  }
}

/** A client takes a refusal as final, so it must be true. */
function checkRefusal({ hello, welcome }: Conversation, all: readonly Conversation[], { sessions }: Replayed): void {
  const { sessionId, password } = hello!;
  const isOwner = all.some((other) => other.welcome?.sessionId === sessionId && other.welcome.password === password);
  if (sessionId !== 0n && (!isOwner || (sessions.get(sessionId)?.end?.atMs ?? Infinity) <= welcome!.atMs)) return;
  throw new Violation('session lifetime', `the session ${hex(sessionId)} was called expired while it was open`);
}

function checkNoStepBack({ address, hello, welcome, exchanges }: Conversation, all: readonly Conversation[]): void {
  const first = exchanges.find(({ reply }) => reply !== undefined)?.reply;
  if (first === undefined) return;
  if (first.zxid < hello!.seenZxid) {
    throw new Violation('session order', `${address} saw ${hex(first.zxid)} after it had seen ${hex(hello!.seenZxid)}`);
  }
  // A read-only member can go only by what the client says, which leaves out late replies on an abandoned connection.
  for (const other of welcome!.readOnly ? [] : all) {
    if (other.welcome?.sessionId !== welcome!.sessionId) continue;
    const later = other.received.find(({ zxid, atMs }) => zxid > first.zxid && atMs < hello!.atMs);
    if (later !== undefined) {
      throw new Violation(
        'session order',
        `${address} saw ${hex(first.zxid)} after its session saw ${hex(later.zxid)}`,
      );
    }
  }
}

/** A client that gets an answer may count on its locks for a whole timeout from when it asked. */
function checkNoEarlyExpiry({ address, hello, welcome, exchanges }: Conversation, { sessions }: Replayed): void {
  const { end, timeoutMs } = sessions.get(welcome!.sessionId)!;
  if (!end?.expired) return;
  const answered = exchanges.findLast(({ reply }) => reply !== undefined);
  const silentMs = end.atMs - (answered?.sentAtMs ?? hello!.atMs);
  if (silentMs >= timeoutMs * (1 - MAX_CLOCK_DRIFT)) return;
  throw new Violation(
    'session lifetime',
    `the session ${hex(welcome!.sessionId)}, with a timeout of ${timeoutMs} ms, expired ${Math.round(silentMs)} ms ` +
      `after ${address} sent a ${answered?.request.op ?? 'handshake'} that was answered`,
  );
}
