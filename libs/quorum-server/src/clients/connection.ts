import { formatAddress, type Socket, type SocketHandler } from '@quorate/host';
import {
  type ConnectRequest,
  DecodeError,
  ErrorCode,
  FrameDecoder,
  Op,
  readConnectRequest,
  type Reader,
  SESSION_PASSWORD_BYTES,
  writeConnectResponse,
  Writer,
} from '@quorate/protocol';
import {
  beginReply,
  type Identities,
  isWrite,
  PREFETCH_WINDOW,
  prefetchFor,
  type ReadClient,
  type Session,
} from '@quorate/tree';
import type { Flushable } from '../event-loop';
import { WordReply } from '../monitoring/word-reply';
import { Authentication } from './authentication';
import type { Clients } from './clients';
import { BUSY_OUTPUT_BYTES, MAX_HANDSHAKE_BYTES, MAX_OUTPUT_BYTES } from './limits';
import { isRationed } from './ration';
import { RequestQueue } from './request-queue';
import { ConnectionTraffic } from './traffic';

const WORD_BYTES = 4;
/** The share of a timeout that may be a whole one on the leader's clock. */
const ALMOST_ALL = 0.98;

enum Phase {
  Greeting,
  /** Its session is being opened or resumed, through the log. */
  Attaching,
  Open,
  /** It sends what it has at the end of the turn, and ends. */
  Closing,
  Closed,
}

/** Writes need the identity that an auth request before them adds, and must not force a rationed read out. */
const holdsBackWrites = (op: Op): boolean => op === Op.Auth || op === Op.Sasl || isRationed(op);

/**
 * One client's socket. Replies keep the order of the requests. Writes go to the leader at once, even from behind a
 * read, and each read is answered between the writes around it.
 */
export class Connection implements SocketHandler, ReadClient, Flushable {
  sessionKey = 0;
  timeoutMs = 0;
  readonly watched: (Set<string> | undefined)[] = [];
  watchLoad = 0;
  lastEvent = 0;
  newEvents = 0;
  lastHeardMs: number;
  /** When the leader was last told that it is active. */
  reportedMs = 0;
  readonly connectedAt: number;
  readonly queue = new RequestQueue();
  readonly traffic: ConnectionTraffic;
  readonly authentication: Authentication;

  /** Its session is this member's alone: it can read what is here, and renews nothing. */
  readOnly = false;

  private phase = Phase.Greeting;
  private firstBytes = '';
  private wordReply: WordReply | null = null;
  private handshake: ConnectRequest | null = null;
  private attachSubmitted = false;
  readonly decoder = new FrameDecoder(MAX_HANDSHAKE_BYTES);
  private out: Writer | null = null;
  private deferred = false;
  private paused = false;

  constructor(
    readonly id: number,
    readonly socket: Socket,
    private readonly clients: Clients,
  ) {
    this.authentication = new Authentication(socket, clients.settings, clients.random, clients.tree.policy);
    this.traffic = new ConnectionTraffic(clients.traffic);
    this.lastHeardMs = clients.clock.monotonicMs();
    this.connectedAt = clients.clock.wallMs();
  }

  get identities(): Identities {
    return this.authentication.identities;
  }

  get isGreeting(): boolean {
    return this.phase === Phase.Greeting;
  }

  get bufferedBytes(): number {
    return this.decoder.heldBytes + this.queue.bytes + this.outputBytes;
  }

  onData(chunk: Buffer): void {
    this.clients.loop.guard(() => {
      try {
        if (this.wordReply === null) this.read(chunk);
        else this.wordReply.onData(chunk);
      } catch (error) {
        this.closeIfMalformed(error);
      }
    });
  }

  onDrain(): void {
    if (this.wordReply === null) this.wake();
    else this.wordReply.onDrain();
  }

  onClose(): void {
    const { clients } = this;
    // A client that leaves a member without a quorum is only looking for a better one.
    const lost = (this.phase === Phase.Open || this.phase === Phase.Attaching) && clients.hasLease();
    if (lost) clients.loop.guard(() => clients.onSocketLost(this));
    this.destroy();
  }

  output(): Writer {
    if (this.out !== null) return this.out;
    this.wake();
    return (this.out = this.clients.outputs.take());
  }

  /** Has the connection look at its queue again at the end of the turn. */
  wake(): void {
    if (!this.deferred) this.clients.loop.defer(this);
    this.deferred = true;
  }

  /** There is a new way to the leader, and nothing that is still unanswered was ever proposed. */
  resubmit(): void {
    this.attachSubmitted = false;
    this.queue.rewind();
    this.wake();
  }

  flush(): void {
    if (this.queue.count > 0 || this.phase === Phase.Attaching) this.advance(this.readOnly || this.clients.hasLease());
    this.deferred = false;
    this.sendOutput();
  }

  /** This connection's next write is about to be applied, so the reads before it must be answered now. */
  beforeCommit(): void {
    while (this.phase === Phase.Open && !isWrite(this.queue.firstOp)) {
      this.answer(this.queue.shift());
      if (this.outputBytes > MAX_OUTPUT_BYTES) this.dropAsSlow();
    }
  }

  onCommitted(zxid: number, error: ErrorCode, body: Writer): void {
    if (this.phase === Phase.Attaching) return this.onAttachRefused(error);
    if (this.phase !== Phase.Open) return;
    const request = this.queue.shift();
    const out = this.output();
    const frame = beginReply(out, request.int(), zxid, error);
    out.copy(body.memory, 0, body.length).endFrame(frame);
  }

  onAttached({ key, id, password }: Omit<Session, 'attachment'>): void {
    if (this.phase !== Phase.Attaching) return;
    this.phase = Phase.Open;
    this.sessionKey = key;
    this.replyToHandshake(this.timeoutMs, id, password);
  }

  onWatchRefused(restoring: boolean): void {
    this.clients.onWatchRefused(this);
    if (restoring) this.close();
  }

  close(): void {
    if (this.phase >= Phase.Closing) return;
    this.phase = Phase.Closing;
    this.wake();
  }

  destroy(): void {
    if (this.phase === Phase.Closed) return;
    this.socket.destroy();
    this.forget();
  }

  private get outputBytes(): number {
    return this.socket.unsentBytes + (this.out === null ? 0 : this.out.length);
  }

  private read(chunk: Buffer): void {
    const { decoder, queue, clients } = this;
    if (this.firstBytes.length < WORD_BYTES && this.answersWord(chunk)) return;
    const nowMs = clients.clock.monotonicMs();
    // Its session's expiry may be on its way, and an answer now would promise the client another whole timeout.
    const silentMs = nowMs - Math.max(this.lastHeardMs, this.reportedMs);
    if (this.phase !== Phase.Greeting && silentMs > this.timeoutMs * ALMOST_ALL) return this.close();
    let leased = this.readOnly || clients.hasLease(nowMs);
    let requests = 0;
    let xid = 0;
    let op = Op.Ping;
    decoder.feed(chunk);
    for (let frame = decoder.next(); frame !== null && this.phase < Phase.Closing; frame = decoder.next()) {
      if (this.phase === Phase.Greeting) {
        this.greet(readConnectRequest(frame), leased);
        leased ||= this.readOnly;
        continue;
      }
      if (frame.remaining < 8) throw new DecodeError('a request has no header');
      if (requests++ % PREFETCH_WINDOW === 0) prefetchFor(decoder.peek(), clients.tree.nodes);
      xid = frame.memory.view.getInt32(frame.at);
      op = frame.memory.view.getInt32(frame.at + 4);
      if (queue.count === 0 && leased && this.canAnswer(op)) this.answer(frame);
      else queue.push(frame);
    }
    if (requests > 0) {
      this.traffic.onRequests(requests, xid, op, nowMs);
      clients.active.add(this);
      this.lastHeardMs = nowMs;
    }
    this.advance(leased);
    // A pipeline's replies go at once, so that its client can refill it. Lone ones go out together at the end of the
    // turn: waking a sleeping reader for each costs more than writing it.
    if ((queue.count === 0 && requests > 1) || !leased) this.sendOutput();
    else this.regulate();
  }

  private answersWord(chunk: Buffer): boolean {
    const missing = WORD_BYTES - this.firstBytes.length;
    this.firstBytes += chunk.toString('latin1', 0, missing);
    const command = this.clients.commandFor(this.firstBytes);
    if (command === null) return false;
    const lockedOut = this.clients.settings.lockOut && !this.authentication.admitted;
    if (lockedOut) throw new DecodeError('the lock-out admits no four-letter word from that address');
    this.traffic.onRequests(1, -1, null, this.lastHeardMs);
    this.wordReply = new WordReply(command, this, this.clients);
    this.wordReply.onData(chunk.subarray(missing));
    return true;
  }

  private greet(handshake: ConnectRequest, leased: boolean): void {
    const { minSessionTimeoutMs, maxSessionTimeoutMs, maxFrameBytes } = this.clients.settings;
    this.decoder.maxFrameBytes = maxFrameBytes;
    this.handshake = handshake;
    this.timeoutMs = Math.min(Math.max(handshake.timeoutMs, minSessionTimeoutMs), maxSessionTimeoutMs);
    this.phase = Phase.Attaching;
    if (leased) return;
    // Without a quorum, the client does better to try another member, unless it accepts what this one can give.
    const session = this.clients.readOnlySession(handshake);
    this.readOnly = session !== undefined;
    if (session === undefined) this.close();
    else this.onAttached(session);
  }

  /** Whether the answer is this member's to give, rather than the leader's. */
  private isLocal(op: Op): boolean {
    return !isWrite(op) || this.readOnly || !this.authentication.admitted;
  }

  private canAnswer(op: Op): boolean {
    const ready = this.phase === Phase.Open && this.isLocal(op) && this.outputBytes < BUSY_OUTPUT_BYTES;
    return ready && (!isRationed(op) || this.clients.ration.admits(this));
  }

  /** Answers the reads at the head of the queue, and submits the writes anywhere in it. */
  private advance(leased: boolean): void {
    const { queue, clients } = this;
    if (leased && queue.count > 0 && this.canAnswer(queue.firstOp)) {
      clients.active.add(this);
      do this.answer(queue.shift());
      while (queue.count > 0 && this.canAnswer(queue.firstOp));
    }
    const { submitter } = clients;
    if (submitter === null) return;
    if (this.phase === Phase.Attaching && !this.attachSubmitted) {
      this.attachSubmitted = true;
      const { id: connectionId, timeoutMs } = this;
      const clientAddress = formatAddress(this.socket.remote);
      const attachment = { connectionId, memberId: clients.settings.myId, timeoutMs, clientAddress };
      submitter.attach({ ...this.handshake!, attachment });
    }
    // A read that is held at the head holds the writes too, since applying one would force it out.
    if (this.phase !== Phase.Open || queue.count === 0 || this.isLocal(queue.firstOp)) return;
    for (let op = queue.unsubmittedOp; op !== null && !holdsBackWrites(op); op = queue.unsubmittedOp) {
      const body = queue.advance();
      if (isWrite(op)) submitter.write(this.id, this.identities, op, body);
    }
  }

  private answer(request: Reader): void {
    const xid = request.int();
    const op: Op = request.int();
    if (op === Op.Auth || op === Op.Sasl) return this.authenticate(xid, op, request);
    if (!this.authentication.admitted) return this.replyAndClose(xid, 0, ErrorCode.SessionClosedRequireAuth);
    const { tree, reads } = this.clients;
    if (op === Op.Ping) return this.reply(xid, tree.zxid, ErrorCode.Ok);
    if (isRationed(op)) return this.clients.ration.answer(xid, op, request, this, reads);
    if (reads.answer(xid, op, request, this)) return;
    if (op === Op.CloseSession)
      this.replyAndClose(xid, tree.zxid, this.sessionKey ? ErrorCode.NotReadOnly : ErrorCode.Ok);
    else if (isWrite(op)) this.reply(xid, tree.zxid, ErrorCode.NotReadOnly);
    else this.replyAndClose(xid, -1, ErrorCode.Unimplemented);
  }

  private authenticate(xid: number, op: Op, request: Reader): void {
    const { authentication } = this;
    const body = new Writer();
    try {
      const error = op === Op.Auth ? authentication.onAuth(request) : authentication.onSasl(request, body);
      const out = this.output();
      const frame = beginReply(out, xid, 0, error);
      out.raw(body.written()).endFrame(frame);
      if (error === ErrorCode.Ok) return;
      this.clients.traffic.authFailures++;
      this.close();
    } catch (error) {
      this.closeIfMalformed(error);
    }
  }

  private replyAndClose(xid: number, zxid: number, error: ErrorCode): void {
    this.reply(xid, zxid, error);
    this.close();
  }

  private closeIfMalformed(error: unknown): void {
    if (!(error instanceof DecodeError)) throw error;
    this.clients.onBadClient(this, error.message);
    this.close();
  }

  private reply(xid: number, zxid: number, error: ErrorCode): void {
    const out = this.output();
    out.endFrame(beginReply(out, xid, zxid, error));
  }

  /** A timeout of 0 tells a client that its session is gone for good, so it is sent for nothing else. */
  private onAttachRefused(error: ErrorCode): void {
    if (error === ErrorCode.SessionExpired) this.replyToHandshake(0, 0n, Buffer.alloc(SESSION_PASSWORD_BYTES));
    else this.clients.onSessionRefused(this, error);
    this.close();
  }

  private replyToHandshake(timeoutMs: number, sessionId: bigint, password: Buffer): void {
    const out = this.output();
    const frame = out.beginFrame();
    const readOnly = this.handshake?.readOnly === undefined ? undefined : this.readOnly;
    writeConnectResponse(out, { timeoutMs, sessionId, password, readOnly }).endFrame(frame);
    this.handshake = null;
  }

  private sendOutput(): void {
    const { out, socket, clients } = this;
    this.out = null;
    if (this.phase === Phase.Closed) return;
    if (out !== null) clients.outputs.send(out, socket);
    const sampled = this.traffic.onSent(this.queue.count, this.newEvents) && this.wordReply === null;
    if (sampled) this.traffic.endSample(clients.tree.zxid, clients.clock.monotonicMs());
    this.newEvents = 0;
    if (this.phase === Phase.Closing) {
      socket.end();
      return this.forget();
    }
    if (socket.unsentBytes > MAX_OUTPUT_BYTES) return this.dropAsSlow();
    if (out !== null && this.queue.count > 0 && this.canAnswer(this.queue.firstOp)) this.wake();
    this.regulate();
  }

  private regulate(): void {
    if (this.queue.isFull === this.paused) return;
    this.paused = !this.paused;
    if (this.paused) this.socket.pause();
    else this.socket.resume();
  }

  private dropAsSlow(): void {
    this.clients.onBadClient(this, 'it does not read what it is sent');
    this.destroy();
  }

  private forget(): void {
    this.phase = Phase.Closed;
    this.clients.onClosed(this);
  }
}
