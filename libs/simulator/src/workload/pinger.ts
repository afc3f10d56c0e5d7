import type { Cluster } from '../cluster/cluster';
import { CLOSE_SESSION, create, PING } from '../wire/build';
import type { Request } from '../wire/messages';
import { newSession, type WireClient } from '../wire/wire-client';
import { ROOT } from './requests';
import { Worker, type WorkloadSettings } from './worker';

const TIMEOUT_MS = 1000;
const THINK_MS = 80;

/**
 * A client with a short session that pings all the time, and stays with its member for as long as that keeps the
 * connection open. Its last answer comes at the very end of a lease, so any expiry that is early shows.
 */
export class Pinger extends Worker {
  private line: WireClient | null = null;

  constructor(cluster: Cluster, settings: WorkloadSettings) {
    super(cluster, { ...settings, thinkMs: THINK_MS });
  }

  async finish(): Promise<void> {
    this.stop();
    await this.line?.send(CLOSE_SESSION);
  }

  protected burst(): void {
    const { cluster, line } = this;
    // A member that has lost its power closes nothing.
    const waiting = line?.conversation.exchanges.find(({ reply }) => reply === undefined);
    if (line !== null && !line.closed && cluster.nowMs - (waiting?.sentAtMs ?? Infinity) < 3 * TIMEOUT_MS) {
      return this.send(line, PING);
    }
    // Its session is left to expire.
    line?.close();
    this.line = cluster.dial(this.process, this.dice.pick(cluster.members), newSession(TIMEOUT_MS));
    this.send(this.line, create(`${ROOT}/lock`, '', 'ephemeral'));
  }

  private send(line: WireClient, request: Request): void {
    void line.send(request).then((reply) => reply && this.answers++);
  }
}
