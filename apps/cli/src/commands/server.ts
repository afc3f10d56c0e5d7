import { readZooCfg, startServer } from '@quorate/quorum-server';
import { once } from 'node:events';
import { printLog } from '../print-log';
import { untilSignalled } from '../signals';

/** Runs one member until a signal stops it. A disk error ends the process, for its supervisor to start again. */
export async function runServer(zooCfgPath: string): Promise<void> {
  const { options, warnings } = await readZooCfg(zooCfgPath);
  for (const warning of warnings) printLog('warn', warning);
  // Under `quorate ensemble`, a member must not outlive its parent.
  const stopRequested = Promise.race([untilSignalled(), once(process, 'disconnect')]);
  const server = await startServer({ ...options, peerSecret: process.env.QUORATE_PEER_SECRET?.trim(), log: printLog });
  server.serving().then(
    () => {
      printLog('info', `Serving clients on port ${server.port}.`);
      process.send?.('ready');
      keepYoungGenerationSmall();
    },
    () => undefined,
  );
  void stopRequested.then(() => server.stop()).then(() => process.exit());
  throw await server.failed;
}

/** The tree is outside the heap and a request leaves little garbage, so growing it to 32 MB and more buys nothing. */
function keepYoungGenerationSmall(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--semi-space-growth-factor=1');
}
