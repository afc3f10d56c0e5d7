import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { SERVICES_ROOT } from '@quorate/sdk';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls, isOpen } from '../platform/acls';
import { BackgroundJob } from '../platform/background-job';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';

/** Keeps the API's other requests from queueing behind thousands of these. */
const BATCH_PATHS = 250;

/**
 * ACLs are not inherited, and stock clients create znodes that anyone may write. So where the platform guards the
 * registry's root, it narrows each new open service or instance to the trusted networks.
 */
@Injectable()
export class RegistrationFence implements OnModuleDestroy {
  private readonly pending = new Set<string>();
  private readonly job: BackgroundJob;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
  ) {
    this.job = new BackgroundJob('narrow the ACLs of new registrations', log, () => link.run(() => this.narrowAll()));
  }

  consider(path: string): void {
    this.pending.add(path);
    this.job.schedule(0);
  }

  onModuleDestroy(): Promise<void> {
    return this.job.stop();
  }

  private async narrowAll(): Promise<void> {
    const paths = [...this.pending];
    this.pending.clear();
    try {
      if (!(await this.acls.guards(this.link.client, SERVICES_ROOT))) return;
      for (let start = 0; start < paths.length; start += BATCH_PATHS) {
        await Promise.all(paths.slice(start, start + BATCH_PATHS).map((path) => this.narrow(path)));
      }
    } catch (error) {
      for (const path of paths) this.pending.add(path);
      throw error;
    }
  }

  private async narrow(path: string): Promise<void> {
    const { client } = this.link;
    const gone = ignoring('NoNode', 'NoAuth', 'BadVersion');
    const node = await client.getAcl(path).catch(gone);
    if (!node || !isOpen(node.acl)) return;
    await client.setAcl(path, this.acls.of('registration'), { version: node.stat.aversion }).catch(gone);
  }
}
