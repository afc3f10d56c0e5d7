import { childPath } from '@quorate/protocol';
import type { Client } from '../client';
import { hasCode } from '../errors';
import { type Data, keep } from '../operations';
import { Queue } from '../queue';
import { ensurePath } from '../trees';
import type { Watcher } from '../watches';
import { inSequence } from './contender';
import { lookOrWait, newToken, nullIfMissing, persist, tidyUp, unlessAborted, type WaitOptions } from './patience';

/** An item that one consumer has claimed. If that consumer's session ends, another gets it. */
export interface WorkItem {
  readonly data: Buffer;
  /** Removes it for good. False if the claim was lost first, so that the item is or was delivered again. */
  done(): Promise<boolean>;
  /** Gives it back. */
  release(): Promise<void>;
}

/** A first-in, first-out queue that delivers each item at least once, and to one consumer at a time. */
export class WorkQueue {
  private readonly items: string;
  private readonly claims: string;
  /** The items that were unclaimed at the last listing. Working through them spares a listing for each. */
  private readonly candidates = new Queue<string>();
  private prepared: Promise<unknown> | undefined;

  constructor(
    private readonly client: Client,
    path: string,
  ) {
    this.items = childPath(path, 'items');
    this.claims = childPath(path, 'claims');
  }

  /** If the reply is lost it rejects with the outcome `unknown`. */
  async put(data: Data): Promise<void> {
    const kept = keep(this.items, data);
    await this.prepare();
    await this.client.create(`${this.items}/item-`, kept, { sequential: true });
  }

  /** Waits for an item, through outages and lost sessions. */
  take({ signal }: WaitOptions = {}): Promise<WorkItem> {
    return unlessAborted(this.claimNext(signal), signal, (item) => item.release());
  }

  private async claimNext(signal: AbortSignal | undefined): Promise<WorkItem> {
    const { client } = this;
    for (;;) {
      signal?.throwIfAborted();
      const name = this.candidates.shift();
      if (name === undefined) {
        await persist(client, () => lookOrWait(client, (watch) => this.list(watch), signal), signal);
      } else {
        const item = await this.claim(name);
        if (item !== null) return item;
      }
    }
  }

  /** Shared by all calls, which keeps the first puts in order. */
  private prepare(): Promise<unknown> {
    this.prepared ??= Promise.all([ensurePath(this.client, this.items), ensurePath(this.client, this.claims)]);
    this.prepared.catch(() => (this.prepared = undefined));
    return this.prepared;
  }

  private async list(watch: Watcher): Promise<boolean> {
    await this.prepare();
    const [items, claims] = await Promise.all(
      [this.items, this.claims].map((path) => this.client.getChildren(path, { watch })),
    );
    const claimed = new Set(claims);
    this.candidates.takeAll();
    for (const name of inSequence(items)) if (!claimed.has(name)) this.candidates.push(name);
    return this.candidates.length > 0;
  }

  /** The claim holds a token, by which it is recognised after a lost reply. */
  private async claim(name: string): Promise<WorkItem | null> {
    const { client } = this;
    const [item, claim] = [`${this.items}/${name}`, `${this.claims}/${name}`];
    const token = newToken(client);
    const isOwn = async (): Promise<boolean> => {
      const node = await client.getData(claim).catch(nullIfMissing);
      return node?.data.toString() === token && node.stat.ephemeralOwner === client.sessionId;
    };
    const found = await persist(client, async () => {
      const claiming = client.multi([
        { type: 'check', path: item },
        { type: 'create', path: claim, data: token, ephemeral: true },
      ]);
      const [, own, node] = await Promise.all([
        claiming.catch(unlessBeaten),
        isOwn(),
        client.getData(item).catch(nullIfMissing),
      ]);
      return own ? node : null;
    });
    if (found === null) return null;

    const done = async (): Promise<boolean> => {
      let tried = false;
      return persist(client, async () => {
        if (tried) await client.sync();
        if (!(await isOwn())) return tried && (await client.exists(item)) === null;
        tried = true;
        await client.multi([item, claim].map((path) => ({ type: 'delete', path }) as const));
        return true;
      });
    };
    const release = (): Promise<void> =>
      tidyUp(client, async () => {
        if (await isOwn()) await client.delete(claim).catch(nullIfMissing);
        this.candidates.takeAll();
      });
    return { data: found.data, done, release };
  }
}

function unlessBeaten(error: unknown): void {
  if (!hasCode(error, 'NoNode', 'NodeExists')) throw error;
}
