import { type Address, nodeNetwork } from '@quorate/host';
import { Op, SESSION_PASSWORD_BYTES, writeConnectRequest, Writer, Xid } from '@quorate/protocol';
import { closeSession, framesOf, type Step } from './requests';

/** A length, an xid, a zxid and an error code. No frame from a server is shorter. */
const HEADER_BYTES = 20;
const SESSION_TIMEOUT_MS = 40_000;

class ClosedError extends Error {}

/** One session on a bare socket. It reads each frame's header and skips the body, so a reply costs next to nothing. */
export class Link {
  onFrame: (xid: number, error: number, bodyBytes: number) => void = () => undefined;
  /** Called after the frames of one read from the socket. */
  onBatch: () => void = () => undefined;
  /** Rejects when the socket closes or a handler throws. */
  readonly broken: Promise<never>;
  private readonly socket;
  private fail!: (error: unknown) => void;
  private readonly header = Buffer.alloc(HEADER_BYTES);
  private headerFilled = 0;
  private bodyLeft = 0;

  constructor(address: Address) {
    this.broken = new Promise((_, reject) => (this.fail = reject));
    this.broken.catch(() => undefined);
    this.socket = nodeNetwork.connect(address, {
      onData: (chunk) => {
        try {
          this.read(chunk);
        } catch (error) {
          this.fail(error);
        }
      },
      onClose: (cause) =>
        this.fail(new ClosedError(`The server on port ${address.port} closed a connection`, { cause })),
    });
  }

  async openSession(): Promise<this> {
    const writer = new Writer();
    const start = writer.beginFrame();
    const password = Buffer.alloc(SESSION_PASSWORD_BYTES);
    const request = { lastZxidSeen: 0, timeoutMs: SESSION_TIMEOUT_MS, sessionId: 0n, password, readOnly: false };
    await this.exchange(writeConnectRequest(writer, request).endFrame(start).take());
    return this;
  }

  async ask(step: Step): Promise<void> {
    const xid = step.op === Op.Auth ? Xid.Auth : 1;
    checkReply(step, xid, ...(await this.exchange(framesOf([step], xid).bytes)));
  }

  write(bytes: Buffer): void {
    this.socket.write(bytes);
  }

  /** ZooKeeper now and then closes the socket before it answers. */
  async close(): Promise<void> {
    await this.ask(closeSession).catch((error) => {
      if (!(error instanceof ClosedError)) throw error;
    });
    this.destroy();
  }

  destroy(): void {
    this.socket.destroy();
    this.fail(new Error('The link was given up'));
  }

  private exchange(bytes: Buffer): Promise<[number, number, number]> {
    this.onBatch = () => undefined;
    const reply = new Promise<[number, number, number]>((resolve) => (this.onFrame = (...frame) => resolve(frame)));
    this.write(bytes);
    return Promise.race([reply, this.broken]);
  }

  private read(chunk: Buffer): void {
    const view = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
    let at = 0;
    while (at < chunk.length) {
      if (this.headerFilled === 0 && at + HEADER_BYTES <= chunk.length) {
        const end = at + 4 + view.getInt32(at);
        if (end <= chunk.length) {
          this.onFrame(view.getInt32(at + 4), view.getInt32(at + 16), end - at - HEADER_BYTES);
          at = end;
          continue;
        }
      }
      at = this.readSplitFrame(chunk, at);
    }
    this.onBatch();
  }

  private readSplitFrame(chunk: Buffer, at: number): number {
    const { header } = this;
    if (this.headerFilled < HEADER_BYTES) {
      const copied = chunk.copy(header, this.headerFilled, at);
      at += copied;
      this.headerFilled += copied;
      if (this.headerFilled < HEADER_BYTES) return at;
      this.bodyLeft = header.readInt32BE(0) + 4 - HEADER_BYTES;
    }
    const skipped = Math.min(this.bodyLeft, chunk.length - at);
    this.bodyLeft -= skipped;
    if (this.bodyLeft === 0) {
      this.headerFilled = 0;
      this.onFrame(header.readInt32BE(4), header.readInt32BE(16), header.readInt32BE(0) + 4 - HEADER_BYTES);
    }
    return at + skipped;
  }
}

/** A reply counts only if it comes in order, reports no error and is exactly as long as the right answer. */
export function checkReply(step: Step, expectedXid: number, xid: number, error: number, bodyBytes: number): void {
  if (xid === expectedXid && error === 0 && bodyBytes === step.replyBytes) return;
  throw new Error(
    `${Op[step.op]} ${expectedXid} should get ${step.replyBytes} bytes, ` +
      `but reply ${xid} came with error ${error} and ${bodyBytes} bytes`,
  );
}

/** Spreads sessions over the addresses. They open a few at a time, as ZooKeeper's listen queue is short. */
export async function openLinks(addresses: Address[], count: number): Promise<Link[]> {
  const links: Link[] = [];
  while (links.length < count) {
    const batch = Array.from({ length: Math.min(40, count - links.length) }, (_, index) =>
      new Link(addresses[(links.length + index) % addresses.length]).openSession(),
    );
    links.push(...(await Promise.all(batch)));
  }
  return links;
}
