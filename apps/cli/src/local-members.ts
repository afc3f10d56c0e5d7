import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildDir } from './installation';
import { type LogLevel, printLog } from './log';

const IDS = [1, 2, 3];
/** Long enough to see the member missing on the console. */
const RESTART_DELAY_MS = 10_000;

export interface LocalMembers {
  connectString: string;
  /** Rejects with a member's own message if it exits with an error. */
  failure: Promise<never>;
  stop(): Promise<void>;
}

/** The members take nine ports in a row: three for clients, then two each for peers. */
async function writeConfig(dataDir: string, firstPort: number, id: number): Promise<string> {
  const directory = join(dataDir, `member-${id}`);
  const lines = [
    `dataDir=${directory.replaceAll('\\', '/')}`,
    `clientPort=${firstPort + id - 1}`,
    'clientPortAddress=127.0.0.1',
    'tickTime=2000',
    'maxClientCnxns=0',
    'extendedTypesEnabled=true',
    ...IDS.map((n) => `server.${n}=127.0.0.1:${firstPort + 2 * n + 1}:${firstPort + 2 * n + 2}`),
  ];
  await mkdir(directory, { recursive: true, mode: 0o700 });
  await writeFile(join(directory, 'myid'), `${id}\n`);
  await writeFile(join(directory, 'zoo.cfg'), `${lines.join('\n')}\n`);
  return join(directory, 'zoo.cfg');
}

/** Runs `quorate server` three times on loopback, and starts again any member that is killed. */
export async function startLocalMembers(dataDir: string, firstPort: number): Promise<LocalMembers> {
  if (firstPort < 1 || firstPort > 65535 - 8) {
    throw new Error('The members need nine ports in a row. Give --port the first of them, from 1 to 65527.');
  }
  const running = new Set<ChildProcess>();
  let stopping = false;
  let fail: (error: Error) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));

  const start = (id: number, zooCfg: string, onServing?: () => void): void => {
    if (stopping) return;
    const args = ['server', zooCfg, '--log-format', 'text'];
    const child = fork(join(buildDir(), 'cli.js'), args, { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    let lastError = '';
    running.add(child);
    printLog('info', `member ${id}: Started as process ${child.pid}.`);
    child.once('message', () => onServing?.());
    createInterface(child.stderr!).on('line', (line) => {
      const [, level, message] = /^\S+Z (\w+) +(.*)$/.exec(line) ?? [];
      lastError = message ?? line.replace(/^quorate: /, '');
      if (level !== undefined && !stopping) printLog(level as LogLevel, `member ${id}: ${message}`);
    });
    child.on('close', (code) => {
      running.delete(child);
      if (code) return fail(new Error(`Member ${id}: ${lastError}`));
      setTimeout(() => start(id, zooCfg), RESTART_DELAY_MS).unref();
    });
  };
  const stop = async (): Promise<void> => {
    stopping = true;
    await Promise.all(Array.from(running, (child) => (child.kill(), child.kill('SIGCONT'), once(child, 'close'))));
  };

  const configs = await Promise.all(IDS.map((id) => writeConfig(dataDir, firstPort, id)));
  const serving = IDS.map((id, index) => new Promise<void>((resolve) => start(id, configs[index], resolve)));
  await Promise.race([Promise.all(serving), failure]).catch(async (error) => {
    await stop();
    throw error;
  });
  return { connectString: IDS.map((id) => `127.0.0.1:${firstPort + id - 1}`).join(), failure, stop };
}
