// Each command's whole run, from the start of its process to the exit.
import { connect } from '@quorate/client';
import { built } from '../support/files';
import { startPlatform } from '../support/platform';
import { run as runProgram } from '../support/processes';
import type { Bench } from './harness/bench';
import { addService } from './harness/fixtures';
import { counted, elapsedMs, medianOf } from './harness/timing';

export async function run(bench: Bench): Promise<void> {
  const rounds = bench.size(7, 1);
  const platform = await startPlatform();
  const env = { QUORATE_CONNECT: platform.connectString };
  const time = async (name: string, args: string[]): Promise<void> => {
    const runOnce = async (): Promise<void> => {
      const { code, stderr } = await runProgram(process.execPath, args, { env });
      if (code !== 0) throw new Error(`${name} exited with ${code}: ${stderr}`);
    };
    bench.record(name, await medianOf(rounds, () => elapsedMs(runOnce)), 'ms');
  };
  const timeCommand = (line: string, detail = '') =>
    time(`quorate ${line}${detail}`, [built('cli.js'), ...line.split(' ')]);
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
  } finally {
    await platform.stop();
  }
}
