import { type Client, LeaderElection, Lock, type LockLine, ReadWriteLock } from '@quorate/client';
import type { Cluster } from '../cluster/cluster';
import { Worker, type WorkloadSettings } from './worker';

export const LOCK_KINDS = ['lock', 'read-write lock', 'election'] as const;
export type LockKind = (typeof LOCK_KINDS)[number];

const PATH = '/lock';
/** Short, so that the faults of a run often outlast a session. */
const TIMEOUT_MS = 1200;
const LONGEST_WORK_MS = 2500;

/**
 * An application that takes a lock of the production client, works, releases it and asks again. Only a grant counts
 * as an answer, so an orphan that blocks the line fails the run.
 */
export class LockUser extends Worker {
  private readonly client: Client;
  private busy = false;

  constructor(
    cluster: Cluster,
    settings: WorkloadSettings,
    private readonly kind: LockKind,
  ) {
    super(cluster, settings);
    this.client = cluster.newClient(this.process, { sessionTimeoutMs: TIMEOUT_MS, readOnly: this.dice.chance(0.5) });
  }

  finish(): Promise<void> {
    this.stop();
    return this.client.close();
  }

  protected burst(): void {
    if (this.busy) return;
    this.busy = true;
    this.round().then(
      () => (this.busy = false),
      (error) => this.process.scheduler.abort(error),
    );
  }

  private async round(): Promise<void> {
    const { cluster, dice, process } = this;
    const shared = this.kind === 'read-write lock' && dice.chance(0.5);
    const patience = new AbortController();
    if (dice.chance(0.2)) process.after(dice.scale(1, 2000), () => patience.abort());
    const hold = await this.line(shared)
      .acquire({ signal: patience.signal })
      .catch((error) => (patience.signal.aborted || this.stopped ? null : Promise.reject(error as Error)));
    if (hold === null) return;
    cluster.holds.add({ path: PATH, shared, token: hold.token, signal: hold.signal, holder: process });
    this.answers++;
    await this.work(dice.chance(0.4) ? dice.scale(1, 100) : dice.between(0, LONGEST_WORK_MS));
    // In an outage it works for as long as its signal allows, which puts that to the test.
    while (this.client.state !== 'connected' && !hold.signal.aborted) await this.work(100);
    await hold.release();
  }

  private work(durationMs: number): Promise<void> {
    return new Promise((resolve) => this.process.after(durationMs, resolve));
  }

  private line(shared: boolean): LockLine {
    const { client, kind, process } = this;
    if (kind === 'lock') return new Lock(client, PATH);
    if (kind === 'election') return new LeaderElection(client, PATH, process.name);
    return new ReadWriteLock(client, PATH)[shared ? 'read' : 'write'];
  }
}
