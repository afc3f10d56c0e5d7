import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { parentPath } from '@quorate/client';
import { CONSUMERS_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { OPTIONS, type ApiOptions } from '../options';
import { reserveName } from '../platform/acl-upkeep';
import { Acls, isOpen } from '../platform/acls';
import { Backlog } from '../platform/backlog';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';

/**
 * ACLs are not inherited, and stock clients create znodes that anyone may write. So where the platform guards the
 * registry's root and no path policy does, it narrows the ACL of each new open service, instance or consumer.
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

  /** For a znode that is new, and for a service's that is gone: a reserved name gets its znode back. */
  consider(path: string): void {
    if (this.acls.isGoverned(SERVICES_ROOT)) return;
    if (path.startsWith(`${SERVICES_ROOT}/`) || path.startsWith(`${CONSUMERS_ROOT}/`)) this.backlog.add(path);
  }

  onModuleDestroy(): Promise<void> {
    return this.backlog.stop();
  }

  private async narrow(path: string): Promise<void> {
    const { client } = this.link;
    const gone = ignoring('NoNode', 'NoAuth', 'BadVersion');
    const node = await client.getAcl(path).catch(gone);
    const service = path.slice(SERVICES_ROOT.length + 1);
    if (!node && parentPath(path) === SERVICES_ROOT && this.acls.isReserved(service)) {
      await reserveName(client, this.acls, service);
    }
    if (!node || !isOpen(node.acl)) return;
    await client.setAcl(path, this.acls.at(path), { version: node.stat.aversion }).catch(gone);
  }
}
