import { type Acl, childPath } from '@quorate/protocol';
import type { Client } from '../client';
import { ClientError } from '../errors';
import type { Created, Data } from '../operations';
import { ignore } from '../request';
import { ensurePath } from '../trees';
import { lookOrWait, newToken, nullIfMissing, persist, tidyUp, unlessAborted } from './patience';

/** A lock, or a leadership, while it is held. */
export interface Hold {
  /** Greater than that of every earlier holder that it excludes, so a resource can turn a stale one away. */
  readonly token: number;
  /** Aborts once the hold may be lost, before the session can expire. Stop working, then call `release`. */
  readonly signal: AbortSignal;
  release(): Promise<void>;
}

export interface ContenderOptions {
  /** Stored in its znode, for others to see. */
  data?: Data;
  /** For the znodes that it creates. */
  acl?: readonly Acl[];
}

/** What one kind of contender is called, and which of those before it it waits for. */
export interface Rule {
  readonly name: string;
  waitsFor(name: string): boolean;
}

const SEQUENCE_DIGITS = 10;

/** The names of sequential znodes, in the order of their creation. */
export function inSequence(names: readonly string[]): string[] {
  const sequenceOf = (name: string): number => Number(name.slice(-SEQUENCE_DIGITS));
  return names.filter((name) => /\d{10}$/.test(name)).sort((first, second) => sequenceOf(first) - sequenceOf(second));
}

/** One place in the line of ephemeral sequential znodes under a path. They are named as Curator names its own. */
export class Contender {
  private readonly prefix: string;
  private node: Created | null = null;
  /** Whether a znode with this prefix may exist that `node` does not name. */
  private inDoubt = false;

  constructor(
    private readonly client: Client,
    private readonly path: string,
    private readonly rule: Rule,
    private readonly options: ContenderOptions,
  ) {
    this.prefix = `_c_${newToken(client)}-${rule.name}`;
  }

  acquire(signal: AbortSignal | undefined): Promise<Hold> {
    return unlessAborted(this.queueUp(signal), signal, (hold) => hold.release());
  }

  private async queueUp(signal: AbortSignal | undefined): Promise<Hold> {
    try {
      for (;;) {
        const hold = await persist(this.client, () => this.advance(signal), signal);
        if (hold !== null) return hold;
      }
    } catch (error) {
      await this.leave().catch(ignore);
      throw error;
    }
  }

  /** Takes the hold, or waits for the one znode that is next in its way, so that a release wakes nobody else. */
  private async advance(signal: AbortSignal | undefined): Promise<Hold | null> {
    const { client } = this;
    const node = await this.ownNode();
    if (node === null) return null;
    const line = inSequence((await client.getChildren(this.path).catch(nullIfMissing)) ?? []);
    const place = line.findIndex((name) => childPath(this.path, name) === node.path);
    if (place < 0) return (this.node = null);

    const blocker = line.slice(0, place).findLast((name) => this.rule.waitsFor(name));
    if (blocker === undefined) {
      const { sessionSignal } = client;
      return sessionSignal.aborted || node.stat.ephemeralOwner !== client.sessionId
        ? null
        : this.hold(node, sessionSignal);
    }
    const path = childPath(this.path, blocker);
    await lookOrWait(
      client,
      async (watch) => (await client.getData(path, { watch }).catch(nullIfMissing)) === null,
      signal,
    );
    return null;
  }

  /** Its znode in the current session, or null if its parent had to be made first. */
  private async ownNode(): Promise<Created | null> {
    const { client, options } = this;
    if (this.node !== null && this.node.stat.ephemeralOwner !== client.sessionId) {
      this.node = null;
      this.inDoubt = true;
    }
    if (this.inDoubt) await this.findAgain();
    if (this.node !== null) return this.node;
    this.inDoubt = true;
    const kind = { ephemeral: true, sequential: true, acl: options.acl };
    this.node = await client.create(childPath(this.path, this.prefix), options.data, kind).catch(nullIfMissing);
    this.inDoubt = false;
    if (this.node === null) await ensurePath(client, this.path, { container: true, acl: options.acl });
    return this.node;
  }

  /** Adopts a znode whose create lost its reply, and deletes any that an earlier session left in the line. */
  private async findAgain(): Promise<void> {
    const { client } = this;
    await client.sync();
    const names = (await client.getChildren(this.path).catch(nullIfMissing)) ?? [];
    for (const name of names.filter((other) => other.startsWith(this.prefix))) {
      const path = childPath(this.path, name);
      const stat = await client.exists(path);
      if (stat?.ephemeralOwner === client.sessionId) this.node = { path, stat };
      else await client.delete(path).catch(nullIfMissing);
    }
    this.inDoubt = false;
  }

  private hold({ path, stat }: Created, sessionSignal: AbortSignal): Hold {
    const controller = new AbortController();
    const end = (reason: unknown): void => {
      sessionSignal.removeEventListener('abort', onSessionAbort);
      controller.abort(reason);
    };
    const onSessionAbort = (): void => end(sessionSignal.reason);
    const onTampering = (): void => end(new ClientError('NoNode', `${path} was deleted or changed by another client`));
    sessionSignal.addEventListener('abort', onSessionAbort);
    persist(this.client, () => this.client.getData(path, { watch: onTampering }), controller.signal).catch(end);
    const release = (): Promise<void> => {
      end(new ClientError('Closed', `${path} was released`));
      return this.leave();
    };
    return { token: stat.czxid, signal: controller.signal, release };
  }

  private leave(): Promise<void> {
    return tidyUp(this.client, async () => {
      if (this.inDoubt) await this.findAgain();
      if (this.node !== null) await this.client.delete(this.node.path).catch(nullIfMissing);
      this.node = null;
    });
  }
}
