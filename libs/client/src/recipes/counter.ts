import { parentPath } from '@quorate/protocol';
import type { Client } from '../client';
import { ClientError, hasCode } from '../errors';
import type { NodeData } from '../operations';
import { ignore } from '../request';
import { ensurePath } from '../trees';
import { nullIfMissing } from './patience';

const VALUE_BYTES = 8;
const MAX_BACKOFF_MS = 50;

/** A shared integer, stored as Curator's DistributedAtomicLong stores it. It starts at 0. */
export class Counter {
  /** This object's own additions take turns, since they would only make each other start over. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: Client,
    private readonly path: string,
  ) {}

  async get(): Promise<number> {
    const [, node] = await Promise.all([this.client.sync(), this.read()]);
    return this.decode(node);
  }

  /** Returns the new value. If the reply is lost it rejects with the outcome `unknown`, and never adds twice. */
  add(amount = 1): Promise<number> {
    const result = this.turn.then(() => this.compareAndSet(amount));
    this.turn = result.catch(ignore);
    return result;
  }

  private async compareAndSet(amount: number): Promise<number> {
    const { client, path } = this;
    for (let attempt = 0; ; attempt++) {
      const node = await this.read();
      const value = this.checked(this.decode(node) + this.checked(amount));
      const data = Buffer.alloc(VALUE_BYTES);
      data.writeBigInt64BE(BigInt(value));
      if (node === null) await ensurePath(client, parentPath(path));
      try {
        await (node === null ? client.create(path, data) : client.setData(path, data, { version: node.stat.version }));
        return value;
      } catch (error) {
        if (!hasCode(error, 'BadVersion', 'NodeExists', 'NoNode')) throw error;
      }
      const backoffMs = Math.min(2 ** attempt, MAX_BACKOFF_MS) * client.host.random.fraction();
      await new Promise<void>((resolve) => client.host.clock.after(backoffMs, resolve));
    }
  }

  private read(): Promise<NodeData | null> {
    return this.client.getData(this.path).catch(nullIfMissing);
  }

  private decode(node: NodeData | null): number {
    if (node === null || node.data.length === 0) return 0;
    if (node.data.length === VALUE_BYTES) return this.checked(Number(node.data.readBigInt64BE()));
    throw new ClientError('BadArguments', `${this.path} is no counter: its data is not a 64-bit integer`);
  }

  private checked(value: number): number {
    if (Number.isSafeInteger(value)) return value;
    throw new ClientError('BadArguments', `The counter ${this.path} takes only integers below 2^53, not ${value}`);
  }
}
