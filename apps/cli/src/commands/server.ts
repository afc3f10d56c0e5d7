import { startServer } from '@quorate/quorum-server';
import { once } from 'node:events';
import { configureLog, exitWithFailure, type LogFlags, openLog, printLog } from '../log';
import { untilSignalled } from '../signals';
import { readMemberOptions } from '../zoo-cfg';

/** The clients that have been waiting for this member are served before the log's library loads. */
const LOG_DELAY_MS = 150;

export interface ServerFlags extends LogFlags {
  myId?: number;
}

/** Runs one member until a signal stops it. A disk error ends the process, for its supervisor to start again. */
export async function runServer(zooCfgPath: string, flags: ServerFlags): Promise<void> {
  configureLog(flags);
  setTimeout(() => void openLog(), LOG_DELAY_MS);
  const options = await readMemberOptions(zooCfgPath, flags.myId);
  // Under `quorate ensemble`, a member must not outlive its parent.
  const stopRequested = Promise.race([untilSignalled(), once(process, 'disconnect').then(() => "its parent's end")]);
  const server = await startServer({ ...options, log: printLog }).catch(async (error) => {
    await openLog();
    throw error;
  });
  server.serving().then(
    () => {
      printLog('info', `Serving clients on port ${server.port}.`);
      process.send?.('ready');
      tuneRuntime();
    },
    () => undefined,
  );
  void server.failed.then(exitWithFailure);
  printLog('info', `Stopping on ${await stopRequested}.`);
  await server.stop();
  await openLog();
  process.exit();
}

function tuneRuntime(): void {
  const v8 = process.getBuiltinModule('node:v8');
  // The tree is outside the heap and a request leaves little garbage, so a larger young generation buys nothing.
  v8.setFlagsFromString('--semi-space-growth-factor=1');
  // A write passes through many small functions. Inlining twice as many as usual makes it a tenth faster.
  v8.setFlagsFromString('--max-inlined-bytecode-size-cumulative=2000');
}
