import { childPath } from '@quorate/protocol';
import type { Client } from '../client';
import { Contender, type ContenderOptions, type Hold, inSequence, type Rule } from './contender';
import { nullIfMissing, type WaitOptions } from './patience';

const everyone = (): boolean => true;

const MUTEX: Rule = { name: 'lock-', waitsFor: everyone };
const WRITER: Rule = { name: '__WRIT__', waitsFor: everyone };
const READER: Rule = { name: '__READ__', waitsFor: (name) => !name.includes(READER.name) };
const CANDIDATE: Rule = { name: 'latch-', waitsFor: everyone };

/** Granted in the order asked for. It is not reentrant: each `acquire` is a contender of its own. */
export class LockLine {
  /** @internal */
  constructor(
    protected readonly client: Client,
    protected readonly path: string,
    private readonly rule: Rule,
    private readonly options: ContenderOptions,
  ) {}

  /** Waits through outages and lost sessions. */
  acquire({ signal }: WaitOptions = {}): Promise<Hold> {
    return new Contender(this.client, this.path, this.rule, this.options).acquire(signal);
  }

  /** Acquires, runs the work, and releases however that ends. */
  async run<T>(work: (hold: Hold) => T | Promise<T>, options?: WaitOptions): Promise<T> {
    const hold = await this.acquire(options);
    try {
      return await work(hold);
    } finally {
      await hold.release();
    }
  }
}

/** One holder at a time. It excludes Curator's InterProcessMutex and LeaderSelector on the same path. */
export class Lock extends LockLine {
  constructor(client: Client, path: string, options: ContenderOptions = {}) {
    super(client, path, MUTEX, options);
  }
}

/** Many readers or one writer. It excludes Curator's InterProcessReadWriteLock on the same path. */
export class ReadWriteLock {
  readonly read: LockLine;
  readonly write: LockLine;

  constructor(client: Client, path: string, options: ContenderOptions = {}) {
    this.read = new LockLine(client, path, READER, options);
    this.write = new LockLine(client, path, WRITER, options);
  }
}

/** To acquire it is to lead. It takes part in the same election as Curator's LeaderLatch on the same path. */
export class LeaderElection extends LockLine {
  constructor(client: Client, path: string, id: string, { acl }: Pick<ContenderOptions, 'acl'> = {}) {
    super(client, path, CANDIDATE, { data: id, acl });
  }

  /** The candidates' ids in order of succession, the leader's first. */
  async candidates(): Promise<string[]> {
    const { client, path } = this;
    const names = inSequence((await client.getChildren(path).catch(nullIfMissing)) ?? []);
    const nodes = await Promise.all(names.map((name) => client.getData(childPath(path, name)).catch(nullIfMissing)));
    return nodes.filter((node) => node !== null).map(({ data }) => data.toString());
  }
}
