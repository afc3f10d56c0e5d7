import { type Moment, TreeModel } from '../model/tree-model';
import { memberIds } from '../wire/config';
import { ERROR, hex, isWrite, type Result, type Write } from '../wire/messages';
import type { Cause, Entry, Exchange, History } from './history';
import { Marks } from './marks';
import { type Effect, Transcript } from './transcript';
import { show, Violation } from './violation';

export interface SessionLife {
  /** The connection that may write for it. */
  address: string;
  timeoutMs: number;
  end?: { readonly atMs: number; readonly expired: boolean };
}

/** What the model made of a history. */
export interface Replayed {
  readonly sessions: Map<bigint, SessionLife>;
  /** The session that each connection was given. */
  readonly attachments: Map<string, bigint>;
  /** The result of each write that ran, answered or not. */
  readonly outcomes: Map<Exchange, Result>;
}

/**
 * Runs the clients' requests through the model one at a time, in the order of the committed history, and holds all
 * that the clients received to the result. That order is then a linearization: it explains every answer, keeps each
 * session's order, and puts each write between its request and its reply.
 */
export function replay(history: History): Replayed {
  return new Replay(history).run();
}

/** Whether a change is refused depends on who is in step with the leader, which the model cannot know. */
function reconfigResult(asked: string, stored: string | undefined, { reply }: Exchange): Result {
  if (stored === undefined) return { error: reply?.result.error || ERROR.rolledBack };
  const roles = (lines: string): string => show([memberIds(lines, 'participant'), memberIds(lines, 'observer')]);
  if (roles(stored) === roles(asked)) return { error: ERROR.ok, data: stored };
  throw new Violation('linearizable writes', `a request for the members ${asked} stored ${stored}`);
}

class Replay implements Replayed {
  readonly sessions = new Map<bigint, SessionLife>();
  readonly attachments = new Map<string, bigint>();
  readonly outcomes = new Map<Exchange, Result>();
  private readonly tree = new TreeModel();
  private readonly marks = new Marks(this.tree);
  /** By connection, the writes that have not run yet. */
  private readonly waiting = new Map<string, Exchange[]>();

  constructor(private readonly history: History) {
    for (const { address, exchanges } of history.conversations) {
      this.waiting.set(
        address,
        exchanges.filter(({ request }) => isWrite(request)),
      );
    }
  }

  run(): Replayed {
    let transcripts = this.history.conversations.map((conversation) => new Transcript(conversation, this.tree));
    // A read-only member may not have any entry yet.
    for (const transcript of transcripts) transcript.follow({ zxid: 0, events: [], ordered: true });
    for (const entry of this.history.entries) {
      const write = this.apply(entry);
      const ordered = entry.cause.kind !== 'expire' && write?.exchange.request.op !== 'closeSession';
      const effect = { zxid: entry.zxid, events: this.tree.takeEvents(), ordered, write };
      transcripts = transcripts.filter(({ finished }) => !finished);
      for (const transcript of transcripts) transcript.follow(effect);
    }
    for (const transcript of transcripts) transcript.end();
    return this;
  }

  private apply(entry: Entry): Effect['write'] {
    const { cause, zxid, wallMs } = entry;
    if (cause.kind === 'write') return this.runNextWrite(entry, cause);
    if (cause.kind === 'attach') this.attach(entry, cause);
    if (cause.kind === 'mark') this.marks.put(zxid, cause);
    if (cause.kind === 'unmark') this.marks.remove(cause.path);
    if (cause.kind === 'expire') this.endSession({ zxid, wallMs, sessionId: cause.sessionId }, entry.atMs, true);
    if (cause.kind === 'reap' && !this.tree.reap(cause.path, { zxid, wallMs, sessionId: 0n })) {
      throw new Violation('linearizable writes', `${hex(zxid)} reaped ${cause.path}, which was not due`);
    }
    return undefined;
  }

  private attach({ zxid }: Entry, { address, sessionId, timeoutMs }: Cause & { kind: 'attach' }): void {
    const asked = this.history.conversations.find((conversation) => conversation.address === address)?.hello;
    const session = this.sessions.get(sessionId);
    const allowed = asked?.sessionId === 0n ? !session : asked?.sessionId === sessionId && session && !session.end;
    if (!allowed || this.attachments.has(address)) {
      throw new Violation('session lifetime', `${hex(zxid)} wrongly gave the session ${hex(sessionId)} to ${address}`);
    }
    this.marks.onActivity(zxid, sessionId, 'attach');
    this.sessions.set(sessionId, { address, timeoutMs });
    this.attachments.set(address, sessionId);
  }

  private endSession(moment: Moment, atMs: number, expired: boolean): void {
    const session = this.sessions.get(moment.sessionId);
    if (session === undefined || session.end) {
      throw new Violation('session lifetime', `${hex(moment.zxid)} ended ${hex(moment.sessionId)}, which was not open`);
    }
    session.end = { atMs, expired };
    this.tree.removeEphemerals(moment);
  }

  private runNextWrite({ zxid, wallMs, atMs, config }: Entry, { address }: Cause & { kind: 'write' }): Effect['write'] {
    const exchange = this.waiting.get(address)?.shift();
    if (exchange === undefined || exchange.sentAtMs > atMs) {
      throw new Violation('linearizable writes', `${hex(zxid)} is a write that ${address} had not sent`);
    }
    const request = exchange.request as Write;
    if (exchange.reply !== undefined && exchange.reply.atMs < atMs) {
      throw new Violation('linearizable writes', `${show(request)} was answered before it was committed`);
    }
    const sessionId = this.attachments.get(address)!;
    const session = this.sessions.get(sessionId);
    if (session?.address !== address || session.end) {
      const guarantee = session?.end ? 'session lifetime' : 'session order';
      throw new Violation(guarantee, `${hex(zxid)} ran ${show(request)} for ${address}, which its session had left`);
    }
    this.marks.onActivity(zxid, sessionId, 'write');
    const result =
      request.op === 'reconfig'
        ? reconfigResult(request.members, config, exchange)
        : this.execute(request, { zxid, wallMs, sessionId }, atMs);
    this.outcomes.set(exchange, result);
    return { exchange, result };
  }

  private execute(request: Exclude<Write, { op: 'reconfig' }>, moment: Moment, atMs: number): Result {
    switch (request.op) {
      case 'sync':
        return { error: ERROR.ok, path: request.path };
      case 'closeSession':
        this.endSession(moment, atMs, false);
        return { error: ERROR.ok };
      case 'multi':
        return this.tree.multi(request.steps, moment);
      default:
        return this.tree.change(request, moment);
    }
  }
}
