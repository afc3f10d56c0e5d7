import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fourLetterWord } from '@quorate/client';
import { built, tempDir } from './files';
import { freePorts } from './ports';
import { type Child, startProcess } from './processes';
import { waitUntil } from './wait';

export interface EnsembleOptions {
  voters?: number;
  observers?: number;
  /** More lines for every zoo.cfg. */
  config?: string[];
  env?: Record<string, string>;
  /** The address of each member, and the command that puts it there. Loopback otherwise. */
  placeOf?: (id: number) => { host: string; prefix: string[] };
}

/** One `quorate server` process. */
export class EnsembleMember {
  process!: Child;

  constructor(
    readonly id: number,
    readonly host: string,
    readonly port: number,
    readonly dataDir: string,
    private readonly command: string[],
    private readonly env?: Record<string, string>,
  ) {}

  get address(): string {
    return `${this.host}:${this.port}`;
  }

  /** Starts the process, without waiting for a quorum. */
  launch(): void {
    this.process = startProcess(this.command[0], this.command.slice(1), { env: this.env });
  }

  async start(): Promise<void> {
    this.launch();
    await this.process.waitForOutput(/Serving clients/);
  }

  async kill(): Promise<void> {
    await this.process.kill();
  }

  freeze(): void {
    this.process.signal('SIGSTOP');
  }

  thaw(): void {
    this.process.signal('SIGCONT');
  }

  /** What `srvr` says, or null if it is not serving. */
  async mode(): Promise<string | null> {
    const text = await fourLetterWord(this, 'srvr', { timeoutMs: 500 }).catch(() => '');
    return /^Mode: (\w+)/m.exec(text)?.[1] ?? null;
  }
}

export interface Ensemble {
  readonly connectString: string;
  readonly members: EnsembleMember[];
  /** Waits until a member says that it leads. */
  leader(): Promise<EnsembleMember>;
  stop(): Promise<void>;
}

/** Writes the members' files, and starts none of them. */
export async function prepareEnsemble(options: EnsembleOptions = {}): Promise<Ensemble> {
  const { voters = 3, observers = 0, config = [], env, placeOf = () => ({ host: '127.0.0.1', prefix: [] }) } = options;
  const directory = tempDir('ensemble');
  const ids = Array.from({ length: voters + observers }, (_, index) => index + 1);
  const ports = await freePorts(3 * ids.length);
  const serverLines = ids.map(
    (id) =>
      `server.${id}=${placeOf(id).host}:${ports[3 * id - 2]}:${ports[3 * id - 1]}${id > voters ? ':observer' : ''}`,
  );
  const members = ids.map((id) => {
    const { host, prefix } = placeOf(id);
    const dataDir = join(directory.path, `${id}`);
    const zooCfg = join(dataDir, 'zoo.cfg');
    const port = ports[3 * id - 3];
    const own = [`dataDir=${dataDir}`, `clientPort=${port}`, `clientPortAddress=${host}`];
    const common = ['tickTime=2000', 'initLimit=10', 'syncLimit=5', 'maxClientCnxns=0', 'extendedTypesEnabled=true'];
    mkdirSync(dataDir);
    writeFileSync(join(dataDir, 'myid'), `${id}\n`);
    writeFileSync(zooCfg, [...own, ...common, ...serverLines, ...config, ''].join('\n'));
    const command = [...prefix, process.execPath, built('cli.js'), 'server', zooCfg];
    return new EnsembleMember(id, host, port, dataDir, command, env);
  });
  return {
    connectString: members.map(({ address }) => address).join(),
    members,
    leader: () =>
      waitUntil('a member leads', async () => {
        const modes = await Promise.all(members.map((member) => member.mode()));
        const leaders = members.filter((_, index) => modes[index] === 'leader' || modes[index] === 'standalone');
        return leaders.length === 1 && leaders[0];
      }),
    async stop() {
      await Promise.all(members.map((member) => member.process?.kill()));
      directory.remove();
    },
  };
}

export async function startEnsemble(options?: EnsembleOptions): Promise<Ensemble> {
  const ensemble = await prepareEnsemble(options);
  await Promise.all(ensemble.members.map((member) => member.start())).catch(async (error) => {
    await ensemble.stop();
    throw error;
  });
  return ensemble;
}
