import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { parentPath, type TreeChange } from '@quorate/client';
import { ACKS_ROOT, CONSUMERS_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { OPTIONS, type ApiOptions } from '../options';
import { reserveName } from './acl-upkeep';
import { Acls, isOpen } from './acls';
import { Backlog } from './backlog';
import { EnsembleLink } from './ensemble-link';
import { ignoring, isWithin } from './private-nodes';

/**
 * ACLs are not inherited, and clients create znodes that anyone may write. So where no path policy guards them, the
 * platform narrows the ACL of each new open acknowledgement and, if the registry's root is its own, of each service,
 * instance and consumer.
 */
@Injectable()
export class AclFence implements OnModuleDestroy {
  private readonly backlog: Backlog;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
  ) {
    this.backlog = new Backlog('narrow the ACLs of new znodes', log, (paths) =>
      link.run(async () => {
        const guardsRegistry = await acls.guards(link.client, SERVICES_ROOT);
        const own = paths.filter((path) => guardsRegistry || isWithin(path, ACKS_ROOT));
        await Promise.all(own.map((path) => this.narrow(path)));
      }),
    );
  }

  /** Takes up a znode that is new, and a service's that is gone: a reserved name gets its znode back. */
  consider(change: TreeChange): void {
    if (!needsFencing(change)) return;
    const { path } = change;
    const root = [SERVICES_ROOT, CONSUMERS_ROOT, ACKS_ROOT].find((candidate) => path.startsWith(`${candidate}/`));
    // Consumers belong to the registry, and are governed only when it is.
    if (root && !this.acls.isGoverned(root === CONSUMERS_ROOT ? SERVICES_ROOT : root)) this.backlog.add(path);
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

function needsFencing({ path, before, after }: TreeChange): boolean {
  if (!after) return parentPath(path) === SERVICES_ROOT;
  // A registration keeps an ACL that was set after its creation. An acknowledgement is never left open.
  return after.stat.czxid !== before?.stat.czxid && (after.stat.aversion === 0 || isWithin(path, ACKS_ROOT));
}
