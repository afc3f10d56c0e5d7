import { LeaderElection } from '@quorate/client';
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
    const id = `${hostname()}:${process.pid}`;
    const election = new LeaderElection(this.link.client, ELECTION_PATH, id, { acl: this.acls.of('private') });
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

  private async serve(term: AbortSignal): Promise<void> {
    if (term.aborted) return;
    for (const duty of this.duties) duty(term);
    await once(term, 'abort');
  }
}
