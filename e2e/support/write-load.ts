import { type Client, connect, hasCode, isConnectionError } from '@quorate/client';
import type { Ensemble } from './ensemble';

const PIPELINE_DEPTH = 50;
const SESSION_TIMEOUT_MS = 40_000;

/**
 * One session that writes without pause, and remembers what was acknowledged. Each write names the version that the
 * last one left, so a write that is lost, repeated or reordered shows at once.
 */
class Writer {
  acknowledged = 0;
  readonly created: string[] = [];
  readonly problems: string[] = [];
  private version = 0;
  private running = true;
  private done!: Promise<void>;

  constructor(
    readonly client: Client,
    readonly path: string,
  ) {}

  async start(): Promise<void> {
    await this.client.create(this.path);
    await this.client.create(`${this.path}/alive`, '', { ephemeral: true });
    this.done = this.run().catch((error) => void this.problems.push(`${this.path}: ${error}`));
  }

  async stop(): Promise<void> {
    this.running = false;
    await this.done;
  }

  private async run(): Promise<void> {
    for (let inDoubt = false; this.running || inDoubt;) {
      try {
        await (inDoubt ? this.findVersion() : this.writeBurst());
        inDoubt = false;
      } catch (error) {
        if (!isConnectionError(error) || hasCode(error, 'SessionExpired') || this.client.state === 'closed')
          throw error;
        inDoubt = true;
      }
    }
  }

  private async findVersion(): Promise<void> {
    const [, { stat }] = await Promise.all([this.client.sync(), this.client.getData(this.path)]);
    if (stat.version < this.version)
      throw new Error(`version ${this.version} was acknowledged, and is now ${stat.version}`);
    this.version = stat.version;
  }

  private async writeBurst(): Promise<void> {
    const first = this.version;
    const writes = Array.from({ length: PIPELINE_DEPTH }, async (_, index) => {
      const stat = await this.client.setData(this.path, Buffer.alloc(1000, first + index), { version: first + index });
      this.version = stat.version;
      this.acknowledged++;
    });
    const create = this.client
      .create(`${this.path}/n-`, '', { sequential: true })
      .then(({ path }) => this.created.push(path));
    const failure = (await Promise.allSettled([...writes, create])).find(({ status }) => status === 'rejected');
    if (failure?.status === 'rejected') throw failure.reason;
  }
}

export interface WriteLoad {
  readonly acknowledged: number;
  readonly problems: string[];
  /** Stops, and checks that every member has every acknowledged write, every session, and the same tree. */
  verify(): Promise<void>;
  close(): Promise<void>;
}

export async function startWriteLoad(ensemble: Ensemble, sessions: number): Promise<WriteLoad> {
  const options = { sessionTimeoutMs: SESSION_TIMEOUT_MS, renewSession: false };
  const writers: Writer[] = [];
  for (let index = 0; index < sessions; index++) {
    writers.push(new Writer(await connect(ensemble.connectString, options), `/writer-${index}`));
    await writers[index].start();
  }
  const problems = () => writers.flatMap((writer) => writer.problems);
  return {
    get acknowledged() {
      return writers.reduce((sum, writer) => sum + writer.acknowledged + writer.created.length, 0);
    },
    get problems() {
      return problems();
    },
    async verify() {
      await Promise.all(writers.map((writer) => writer.stop()));
      expect(problems()).toEqual([]);
      const [first, ...others] = await Promise.all(ensemble.members.map(({ address }) => wholeTree(address)));
      for (const { path, client, created } of writers) {
        expect(created.filter((node) => !first.has(node))).toEqual([]);
        expect(first.get(`${path}/alive`)).toContain(`owner ${client.sessionId}`);
      }
      for (const other of others) {
        expect(other.size).toBe(first.size);
        expect([...first].filter(([path, content]) => other.get(path) !== content)).toEqual([]);
      }
    },
    close: async () => void (await Promise.all(writers.map(({ client }) => client.close()))),
  };
}

async function wholeTree(address: string): Promise<Map<string, string>> {
  const client = await connect(address);
  await client.sync();
  const tree = new Map<string, string>();
  const visit = async (path: string): Promise<void> => {
    const { data, stat } = await client.getData(path);
    tree.set(path, `${Object.values(stat).join()} owner ${stat.ephemeralOwner} ${data.toString('base64')}`);
    const children = stat.numChildren > 0 ? await client.getChildren(path) : [];
    await Promise.all(children.map((name) => visit(path === '/' ? `/${name}` : `${path}/${name}`)));
  };
  await visit('/').finally(() => client.close());
  return tree;
}
