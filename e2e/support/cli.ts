import { built } from './files';
import { type Child, type Exit, type ProcessOptions, run, startNode } from './processes';

/** Runs the `quorate` command to its end. */
export function quorate(args: string[], options?: ProcessOptions): Promise<Exit> {
  return run(process.execPath, [built('cli.js'), ...args], options);
}

export function startQuorate(args: string[], options?: ProcessOptions): Child {
  return startNode([built('cli.js'), ...args], options);
}

/** What the command prints with `--json`. It must succeed. */
export async function quorateJson(args: string[], options?: ProcessOptions) {
  const { code, stdout, stderr } = await quorate([...args, '--json'], options);
  if (code !== 0) throw new Error(`quorate ${args.join(' ')} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
