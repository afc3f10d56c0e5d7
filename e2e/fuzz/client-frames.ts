import assert from 'node:assert/strict';
import type { SocketHandler } from '@quorate/host';
import { FrameDecoder, Op, writeConnectRequest } from '@quorate/protocol';
import { startServer } from '@quorate/quorum-server';
import { MemoryHost, MemorySocket } from './memory-host';
import { type Dice, inPieces, mutate, mutateOneOf } from './mutate';
import type { Round } from './round';
import { encode, framed, type Request, REQUESTS, WRITES } from './samples';

const bodyOf = ([op, fields]: Request) => encode((out) => fields(out.int(1).int(op)));
const BODIES = REQUESTS.map(bodyOf);
const PING = framed(bodyOf([Op.Ping, () => undefined]));
const HANDSHAKE = encode((out) =>
  writeConnectRequest(out, {
    lastZxidSeen: 0,
    timeoutMs: 9000,
    sessionId: 0n,
    password: Buffer.alloc(16),
    readOnly: false,
  }),
);
const OPENINGS = [framed(HANDSHAKE), Buffer.from('srvr'), Buffer.from('stmk12345678')];

class Caller {
  replies = 0;
  readonly socket: MemorySocket;
  private readonly handler: SocketHandler;

  constructor(host: MemoryHost, checksReplies = true) {
    const decoder = new FrameDecoder(1 << 20);
    this.socket = new MemorySocket((bytes) => {
      if (!checksReplies) return;
      decoder.feed(bytes as Buffer);
      for (let frame = decoder.next(); frame !== null; frame = decoder.next(), this.replies++)
        assert(frame.remaining >= 16);
      assert.equal(decoder.heldBytes, 0, 'a reply is cut short');
    });
    this.handler = host.accept(this.socket);
  }

  send(...chunks: Buffer[]): this {
    for (const chunk of chunks) if (this.socket.open) this.handler.onData(chunk);
    return this;
  }

  hangUp(): void {
    if (this.socket.open) this.handler.onClose();
  }
}

export function serve(host: MemoryHost, options = {}) {
  const features = { extendedTypesEnabled: true, enforceQuota: true, saslUsers: { user: 'password' } };
  const open = { maxCnxns: 0, maxClientCnxns: 0, fourLetterWords: ['srvr', 'stmk'], log: () => undefined };
  return host.finish(startServer({ dataDir: '/data', ...features, ...open, ...options }, host));
}

/** Opens a session, and makes each of the sample writes in a batch of its own. */
export async function populate(host: MemoryHost): Promise<void> {
  const caller = new Caller(host);
  for (const body of [HANDSHAKE, ...WRITES.map(bodyOf)]) {
    caller.send(framed(body));
    await host.settle();
  }
}

/** A whole server takes the frames. It must go on serving another client, and start again in the same state. */
export async function fuzzClientFrames(dice: Dice, round: Round): Promise<void> {
  const host = new MemoryHost(dice);
  const server = await serve(host);
  let failure: Error | undefined;
  void server.failed.then((error) => (failure = error));
  await populate(host);
  const bystander = new Caller(host).send(framed(HANDSHAKE));
  await host.settle();
  const bystanderId = server.status().zxid.toString(16);
  let caller: Caller | undefined;
  while (round.goesOn && failure === undefined) {
    if (dice.chance(0.03)) {
      const stranger = new Caller(host, false).send(...inPieces(round.input(mutateOneOf(OPENINGS, dice)), dice));
      await host.settle();
      round.outcome(stranger.socket.open);
      stranger.hangUp();
      continue;
    }
    if (caller?.socket.open !== true) {
      caller = new Caller(host).send(framed(HANDSHAKE));
      await host.settle();
    }
    if (dice.chance(0.1)) caller.send(framed(dice.pick(BODIES)));
    // Most keep their frame and their opcode, or few would get as far as the fields.
    const body = dice.pick(BODIES);
    const unframed = dice.chance(0.03);
    const changed = unframed
      ? mutate(framed(body), dice)
      : framed(
          dice.chance(0.05)
            ? mutate(body, dice)
            : Buffer.concat([body.subarray(0, 8), mutate(body.subarray(8), dice, dice.pick(BODIES))]),
        );
    // Everybody administers this server, and so may rightly end the session that a request names.
    if (changed.includes(bystanderId)) continue;
    caller.send(...inPieces(round.input(changed), dice));
    if (unframed || dice.chance(0.3)) await host.settle();
    round.outcome(caller.socket.open);
    if (unframed) caller.hangUp();
  }
  await host.settle();
  if (failure !== undefined) throw failure;
  const { replies } = bystander;
  bystander.send(PING);
  await host.settle();
  assert.equal(bystander.replies, replies + 1, 'another client is no longer served');

  const { digest } = server.status();
  await host.finish(server.stop());
  assert.equal((await serve(host)).status().digest, digest, 'the state differs after a restart');
}
