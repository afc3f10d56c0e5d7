// Each command's whole run, from the start of its process to the exit.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@quorate/client';
import { built, tempDir } from '../support/files';
import { startPlatform } from '../support/platform';
import { run as runProgram } from '../support/processes';
import type { Bench } from './harness/bench';
import { addService } from './harness/fixtures';
import { counted, elapsedMs, medianOf } from './harness/timing';

export async function run(bench: Bench): Promise<void> {
  const rounds = bench.size(7, 1);
  const platform = await startPlatform();
  const folder = tempDir('bench-config');
  const env = { QUORATE_CONNECT: platform.connectString, QUORATE_URL: platform.url, QUORATE_TOKEN: platform.token };
  const time = async (name: string, args: string[], prepare?: () => void): Promise<void> => {
    const runOnce = async (): Promise<void> => {
      const { code, stderr } = await runProgram(process.execPath, args, { env, cwd: folder.path });
      if (code !== 0) throw new Error(`${name} exited with ${code}: ${stderr}`);
    };
    const measure = (): Promise<number> => {
      prepare?.();
      return elapsedMs(runOnce);
    };
    bench.record(name, await medianOf(rounds, measure), 'ms');
  };
  const timeCommand = (line: string, detail = '', prepare?: () => void) =>
    time(`quorate ${line}${detail}`, [built('cli.js'), ...line.split(' ')], prepare);
  try {
    bench.section('The command line');
    await time('Node itself, with an empty script', ['--eval', '']);
    for (const line of ['--version', '--help', 'get /services']) await timeCommand(line);
    const client = await connect(platform.connectString);
    for (const [service, count] of Object.entries({ small: 10, large: bench.size(5000, 500) })) {
      await addService(client, service, count);
      for (const line of [`ls /services/${service}`, `services ${service}`]) {
        await timeCommand(line, `, ${counted(count)} instances`);
      }
    }
    await client.close();

    let round = 0;
    const keys = bench.size(3000, 300);
    const writeNewValues = (): void => {
      round++;
      const lines = Array.from({ length: keys }, (_, index) => `key${index}: value ${round}\n`);
      writeFileSync(join(folder.path, 'orders.yaml'), lines.join(''));
    };
    const size = `, ${counted(keys)} keys`;
    for (const line of ['parse orders.yaml', 'apply .', 'apply . --dry-run']) {
      await timeCommand(`config ${line}`, `${size}, all new values`, writeNewValues);
    }
    for (const line of ['get orders key1', 'export orders']) await timeCommand(`config ${line}`, size);
  } finally {
    await platform.stop();
    folder.remove();
  }
}
