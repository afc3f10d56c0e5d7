import type { ServerOptions } from '@quorate/quorum-server';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildDir } from './installation';
import type { MemberMessage } from './member-thread';
import { printLog } from './log';

export interface EmbeddedMember {
  port: number;
  /** Rejects if a disk error or a broken invariant stops the member. */
  failure: Promise<never>;
  stop(): Promise<void>;
}

/** Starts a quorum server on a worker thread, and resolves once it serves clients. */
export async function startEmbeddedMember(options: ServerOptions): Promise<EmbeddedMember> {
  const worker = new Worker(join(buildDir(), 'member-thread.js'), { workerData: options });
  const next = <Type extends MemberMessage['type']>(type: Type): Promise<MemberMessage & { type: Type }> =>
    new Promise((resolve) =>
      worker.on('message', (message: MemberMessage) => {
        if (message.type === type) resolve(message as MemberMessage & { type: Type });
      }),
    );

  // A lone member has no election worth telling of.
  const isAlone = (options.members?.length ?? 0) <= 1;
  worker.on('message', (message: MemberMessage) => {
    if (message.type === 'log' && !(isAlone && message.level === 'info')) printLog(message.level, message.message);
  });
  const failure = new Promise<never>((_resolve, reject) => {
    worker.on('error', reject);
    void next('failed').then(({ message }) => reject(new Error(message)));
  });
  const { port } = await Promise.race([next('serving'), failure]);
  return {
    port,
    failure,
    async stop() {
      worker.postMessage('stop');
      await Promise.race([next('stopped'), failure]);
      await worker.terminate();
    },
  };
}
