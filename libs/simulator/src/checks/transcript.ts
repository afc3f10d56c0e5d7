import { isDeepStrictEqual } from 'node:util';
import { ConnectionModel } from '../model/connection-model';
import type { TreeModel } from '../model/tree-model';
import { ERROR, hex, isWrite, type Result, type WatchEvent, type Write } from '../wire/messages';
import type { Conversation, Exchange, Notification, Reply } from './history';
import { type Guarantee, show, Violation } from './violation';

const INFERRED = -1;

/** What one entry of the history did, according to the model. */
export interface Effect {
  readonly zxid: number;
  readonly events: readonly WatchEvent[];
  /** False for the end of a session, whose nodes may go in any order. */
  readonly ordered: boolean;
  /** The write that caused it, and the answer that it must get. */
  readonly write?: { readonly exchange: Exchange; readonly result: Result };
}

const name = ({ type, path }: WatchEvent): string => `${type} ${path}`;

/**
 * Holds one connection to the model. At each zxid it must get the events of its watches, then the reply to its
 * write if the entry is its own, then the reads answered there. It may stop anywhere, but may skip nothing.
 */
export class Transcript {
  private readonly model: ConnectionModel;
  private position = 0;

  constructor(
    private readonly conversation: Conversation,
    tree: TreeModel,
  ) {
    this.model = new ConnectionModel(tree);
  }

  get finished(): boolean {
    return this.position === this.conversation.received.length;
  }

  /** Call with every entry in turn, while the tree is as that entry left it. */
  follow(effect: Effect): void {
    this.takeEvents(effect);
    if (effect.write?.exchange.reply !== undefined && this.conversation.exchanges.includes(effect.write.exchange)) {
      this.takeWriteReply(effect.zxid, effect.write.exchange.reply, effect.write.result);
    }
    while (this.takeRead(effect.zxid));
  }

  /** Call after the last entry. */
  end(): void {
    const unexplained = this.conversation.received.slice(this.position).find(({ zxid }) => zxid !== INFERRED);
    if (unexplained !== undefined) this.failUnknown(unexplained);
  }

  private takeEvents({ zxid, events, ordered }: Effect): void {
    const due = events.filter((event) => this.model.hears(event)).map(name);
    while (due.length > 0 && !this.finished) {
      const item = this.conversation.received[this.position++];
      const index = 'event' in item && item.zxid === zxid ? due.indexOf(name(item.event)) : -1;
      if (index < 0 || (ordered && index > 0)) {
        this.fail('watches', `was due the event "${due[0]}" of ${hex(zxid)}, but got ${describe(item)}`);
      }
      due.splice(index, 1);
    }
  }

  private takeWriteReply(zxid: number, reply: Reply, result: Result): void {
    const item = this.conversation.received[this.position++];
    if ('event' in item) this.fail('watches', `got ${describe(item)}, which no watch explains`);
    if (item !== reply) this.fail('session order', `got ${describe(item)} when its write ${hex(zxid)} was due`);
    if (reply.zxid !== zxid) this.fail('linearizable writes', `got ${describe(reply)}, but it ran at ${hex(zxid)}`);
    if (!isDeepStrictEqual(reply.result, result)) {
      this.fail('linearizable writes', `got ${describe(reply)}, but the model says ${show(result)}`);
    }
  }

  private takeRead(zxid: number): boolean {
    const { received } = this.conversation;
    let end = this.position;
    while (received[end]?.zxid === INFERRED && 'event' in received[end]) end++;
    const item = received.at(end);
    if (item === undefined || item.zxid > zxid) return false;
    if ('event' in item) this.fail('watches', `got ${describe(item)}, which no watch explains`);
    const { request } = item.exchange;
    if (isWrite(request) && !this.conversation.welcome?.readOnly) this.failUnknown(item);
    if (item.zxid < zxid) {
      if (end > 0 && item.zxid < received[end - 1].zxid) this.fail('session order', `went back to ${describe(item)}`);
      this.failUnknown(item);
    }

    const missed: WatchEvent[] = [];
    const result = isWrite(request) ? this.refusalOf(request) : this.model.read(request, missed);
    if (!isDeepStrictEqual(item.result, result)) {
      this.fail('true reads', `got ${describe(item)}, but the model says ${show(result)}`);
    }
    const inferred = (received.slice(this.position, end) as Notification[]).map(({ event }) => event);
    if (!isDeepStrictEqual(inferred, missed)) {
      this.fail('watches', `missed ${show(missed)} while away, but was told ${show(inferred)}`);
    }
    this.position = end + 1;
    return true;
  }

  /** A read-only member can close only a session of its own making, whose id is negative. */
  private refusalOf({ op }: Write): Result {
    return { error: op === 'closeSession' && this.conversation.welcome!.sessionId < 0n ? ERROR.ok : ERROR.notReadOnly };
  }

  private failUnknown(item: Reply | Notification): never {
    this.fail('no acknowledged write lost', `got ${describe(item)}, which is not in the committed history`);
  }

  private fail(guarantee: Guarantee, detail: string): never {
    const { address, server } = this.conversation;
    throw new Violation(guarantee, `${address}, connected to ${server}, ${detail}`);
  }
}

function describe(item: Reply | Notification): string {
  const what = 'event' in item ? `"${name(item.event)}"` : `${show(item.result)} for ${show(item.exchange.request)}`;
  return `${what} at ${item.zxid === INFERRED ? 'reconnection' : hex(item.zxid)}`;
}
