import { checkHistory } from '../check-history';
import { Violation } from '../violation';

export const OK = { error: 0 };
export const TIMEOUT_MS = 4000;

/** Writes a history down by hand, a millisecond a step. Zxids count from 1. */
export class HistoryBuilder {
  entries = [];
  conversations = [];
  nowMs = 0;

  get zxid() {
    return this.entries.length;
  }

  commit(cause) {
    this.entries.push({ zxid: this.zxid + 1, cause, wallMs: 0, atMs: ++this.nowMs });
  }

  /** Opens a session, or moves that of another connection. */
  connect(from = undefined) {
    const address = `client:${this.conversations.length}`;
    const sessionId = from?.welcome.sessionId ?? BigInt(this.zxid + 1);
    const handshake = { sessionId, password: 'secret', timeoutMs: TIMEOUT_MS };
    const hello = { ...handshake, sessionId: from ? sessionId : 0n, seenZxid: 0, atMs: ++this.nowMs };
    this.commit({ kind: 'attach', address, sessionId, timeoutMs: TIMEOUT_MS });
    const welcome = { ...handshake, atMs: ++this.nowMs };
    this.conversations.push({ address, server: 'member', hello, welcome, exchanges: [], received: [] });
    return this.conversations.at(-1);
  }

  send(on, request) {
    on.exchanges.push({ request, sentAtMs: ++this.nowMs });
    return on.exchanges.at(-1);
  }

  /** Commits the connection's next write. */
  run(on) {
    this.commit({ kind: 'write', address: on.address });
  }

  answer(on, exchange, result, zxid = this.zxid) {
    exchange.reply = { exchange, zxid, result, atMs: ++this.nowMs };
    on.received.push(exchange.reply);
  }

  /** Without a result, the write is committed but never answered. */
  write(on, request, result = undefined) {
    const exchange = this.send(on, request);
    this.run(on);
    if (result) this.answer(on, exchange, result);
  }

  read(on, request, result, zxid = this.zxid) {
    this.answer(on, this.send(on, request), result, zxid);
  }

  notify(on, type, path, zxid = this.zxid) {
    on.received.push({ event: { type, path }, zxid, atMs: ++this.nowMs });
  }

  expire(on) {
    this.commit({ kind: 'expire', sessionId: on.welcome.sessionId });
  }

  verdict() {
    return verdictOf(() => checkHistory(this));
  }
}

/** The guarantee that a check finds broken, or "sound". */
export function verdictOf(check) {
  try {
    check();
    return 'sound';
  } catch (error) {
    if (error instanceof Violation) return error.guarantee;
    throw error;
  }
}
