import type { Handshake, Request, Result, WatchEvent } from '../wire/messages';

/** A request, and its reply if the client got one. Times are true simulated time, which no clock drifts from. */
export interface Exchange {
  readonly request: Request;
  readonly sentAtMs: number;
  reply?: Reply;
}

export interface Reply {
  readonly exchange: Exchange;
  readonly zxid: number;
  readonly result: Result;
  readonly atMs: number;
}

export interface Notification {
  readonly event: WatchEvent;
  /** -1 for an event that the server inferred when the client restored its watches. */
  readonly zxid: number;
  readonly atMs: number;
}

/** All that a client sent and received on one connection. */
export interface Conversation {
  /** The client's `host:port`. */
  readonly address: string;
  readonly server: string;
  /** The client's half of the handshake. */
  hello?: Handshake & { readonly seenZxid: number; readonly atMs: number };
  /** The server's half. */
  welcome?: Handshake & { readonly atMs: number };
  readonly exchanges: Exchange[];
  readonly received: (Reply | Notification)[];
  /** When the client heard that the server or the network had closed it. */
  droppedAtMs?: number;
}

/**
 * Who caused an entry of the committed history. That is all the checks take from the server: what the entry did, they
 * work out from the request that the client sent.
 */
export type Cause =
  | { readonly kind: 'attach'; readonly address: string; readonly sessionId: bigint; readonly timeoutMs: number }
  /** The next write of that connection. */
  | { readonly kind: 'write'; readonly address: string }
  | { readonly kind: 'expire'; readonly sessionId: bigint }
  | { readonly kind: 'reap'; readonly path: string }
  /** The leader calls a session suspect, or takes that back. */
  | { readonly kind: 'mark'; readonly path: string; readonly why: string }
  | { readonly kind: 'unmark'; readonly path: string }
  | { readonly kind: 'nothing' };

export interface Entry {
  readonly zxid: number;
  readonly cause: Cause;
  /** The member list that it stores, if it stores one. */
  readonly config?: string;
  /** The leader's wall clock, which goes into a Stat. */
  readonly wallMs: number;
  /** When it was first applied, on any member. */
  readonly atMs: number;
}

export interface History {
  readonly entries: readonly Entry[];
  readonly conversations: readonly Conversation[];
}
