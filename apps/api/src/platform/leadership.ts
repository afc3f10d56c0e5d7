import { childPath, LeaderElection } from '@quorate/client';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls } from './acls';
import { EnsembleLink } from './ensemble-link';
import { ELECTION_PATH } from './private-nodes';

const RETRY_MS = 1000;

/** Work that one copy of the API does for all. It starts when called, and must stop when the signal aborts. */
export type Duty = (term: AbortSignal) => void;

/** Elects one among the copies of the API. A term ends before its session can expire, so two never overlap. */
@Injectable()
export class Leadership implements OnApplicationBootstrap, OnModuleDestroy {
  isLeading = false;
  private readonly duties: Duty[] = [];
  private readonly stopping = new AbortController();

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
  ) {}

  /** Call it while the modules start. */
  whileLeading(duty: Duty): void {
    this.duties.push(duty);
  }

  onApplicationBootstrap(): void {
    void this.campaign();
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async campaign(): Promise<void> {
    const { signal } = this.stopping;
    const id = `${hostname()}:${this.options.dataDir}`;
    const election = new LeaderElection(this.link.client, ELECTION_PATH, id, { acl: this.acls.private });
    await this.dismissPredecessor(id).catch(() => undefined);
    while (!signal.aborted) {
      try {
        await election.run((hold) => this.serve(AbortSignal.any([hold.signal, signal])), { signal });
      } catch (error) {
        if (signal.aborted) return;
        this.options.log('warn', `Cannot stand for running the checks, and will retry: ${(error as Error).message}`);
        await pause(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  /**
   * A process that crashed on this host and data directory would keep its place until its session expires. If it
   * lives after all, the loss of its znode ends its term, and it stands again.
   */
  private async dismissPredecessor(id: string): Promise<void> {
    const { client } = this.link;
    for (const name of await client.getChildren(ELECTION_PATH)) {
      const path = childPath(ELECTION_PATH, name);
      if ((await client.getData(path)).data.toString() === id) await client.delete(path);
    }
  }

  private async serve(term: AbortSignal): Promise<void> {
    if (term.aborted) return;
    this.isLeading = true;
    for (const duty of this.duties) duty(term);
    await once(term, 'abort');
    this.isLeading = false;
  }
}
