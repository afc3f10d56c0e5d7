import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { CONSUMERS_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls, isOpen } from '../platform/acls';
import { Backlog } from '../platform/backlog';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';

/**
 * ACLs are not inherited, and stock clients create znodes that anyone may write. So where the platform guards the
 * registry's root, it narrows each new open service, instance or consumer to the trusted networks.
 */
@Injectable()
export class RegistrationFence implements OnModuleDestroy {
  private readonly backlog: Backlog;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
  ) {
    this.backlog = new Backlog('narrow the ACLs of new registrations', log, (paths) =>
      link.run(async () => {
        if (await acls.guards(link.client, SERVICES_ROOT)) await Promise.all(paths.map((path) => this.narrow(path)));
      }),
    );
  }

  consider(path: string): void {
    if (path.startsWith(`${SERVICES_ROOT}/`) || path.startsWith(`${CONSUMERS_ROOT}/`)) this.backlog.add(path);
  }

  onModuleDestroy(): Promise<void> {
    return this.backlog.stop();
  }

  private async narrow(path: string): Promise<void> {
    const { client } = this.link;
    const gone = ignoring('NoNode', 'NoAuth', 'BadVersion');
    const node = await client.getAcl(path).catch(gone);
    if (!node || !isOpen(node.acl)) return;
    await client.setAcl(path, this.acls.of('registration'), { version: node.stat.aversion }).catch(gone);
  }
}
