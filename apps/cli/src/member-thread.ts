// The quorum server of `quorate start`. On a thread of its own, it never waits for the API or for SQLite.
import { type LogLevel, startServer, type ServerOptions } from '@quorate/quorum-server';
import { parentPort, workerData } from 'node:worker_threads';

export type MemberMessage =
  | { type: 'log'; level: LogLevel; message: string }
  | { type: 'serving'; port: number }
  | { type: 'failed'; message: string }
  | { type: 'stopped' };

const post = (message: MemberMessage): void => parentPort?.postMessage(message);

try {
  const server = await startServer({
    ...(workerData as ServerOptions),
    log: (level, message) => post({ type: 'log', level, message }),
  });
  parentPort?.once('message', () => void server.stop().then(() => post({ type: 'stopped' })));
  void server.failed.then(({ message }) => post({ type: 'failed', message }));
  await server.serving();
  post({ type: 'serving', port: server.port });
} catch (error) {
  post({ type: 'failed', message: (error as Error).message });
}
