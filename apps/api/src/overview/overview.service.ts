import { Inject, Injectable } from '@nestjs/common';
import type { Abilities, Exposure, Overview } from '@quorate/contract';
import { ConfigService } from '../config/config.service';
import { Database } from '../database/database';
import { INSPECTOR, type Inspector } from '../ensemble/inspector';
import { pageOf } from '../http/paging';
import { Acls } from '../platform/acls';
import { searchInstances } from '../services/instance-search';
import { Registry } from '../services/registry';
import { AclGaps } from './acl-gaps';

const WORST_SERVICES = { page: 1, perPage: 20, sort: 'trouble', order: 'desc' } as const;
const WORST_INSTANCES = { page: 1, perPage: 50, sort: 'status', order: 'asc', status: 'not-up' } as const;

const WITHOUT_POLICY = [
  'Apache ZooKeeper admits anyone who reaches its port, who may then use every znode that is open to the world. ' +
    'Keep other networks out with a firewall, and see the report of world-writable znodes.',
  'A stock client creates its registration open to the world. Until the API has narrowed that ACL, which it cannot do ' +
    'while it is down, anyone can overwrite the instance.',
  'A revoked credential loses its access, but its sessions stay, and so do the instances that they registered. ' +
    'Stop those processes.',
  "A client on a trusted network can take a reserved name, by deleting the service's znode while it has no instance " +
    'and creating its own. Give every service a credential, and start with --trusted-networks none.',
  'An acknowledgement too is open until the API has narrowed its ACL, and another app or a trusted network can make an ' +
    "app's folder of them while that is missing. A forged acknowledgement can abort a canary.",
];

@Injectable()
export class OverviewService {
  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly database: Database,
    private readonly acls: Acls,
    private readonly registry: Registry,
    private readonly config: ConfigService,
    private readonly gaps: AclGaps,
  ) {}

  async exposure(): Promise<Exposure> {
    const { pathPolicy, networks, foreignRoots, credentials } = this.acls.rules;
    const unbound = credentials.length === 0 ? [] : foreignRoots;
    const findings = [
      ...(await this.gaps.describe()),
      ...unbound.map(
        (root) =>
          `Others set up ${root}, so its own ACLs decide there: a credential is neither let in nor kept to its app. ` +
          'Hand it over to the platform, and restart the API.',
      ),
      ...(pathPolicy ? [] : WITHOUT_POLICY),
    ];
    return { pathPolicy, trustedNetworks: networks, findings };
  }

  abilities(): Abilities {
    return { suspectMarks: this.inspector.engine === 'quorate' };
  }

  async get(): Promise<Overview> {
    const [services, contexts] = await Promise.all([this.registry.current(), this.config.contexts()]);
    const troubled = Array.from(services.values(), ({ summary }) => summary).filter(({ trouble }) => trouble > 0);
    return {
      engine: this.inspector.engine,
      database: this.database.kind,
      trustedNetworks: this.acls.rules.networks,
      serviceCount: services.size,
      instances: this.registry.countsOf(null),
      troubledServiceCount: troubled.length,
      troubledServices: pageOf(troubled, WORST_SERVICES, () => []).items,
      troubledInstances: searchInstances(this.registry.inOrder, WORST_INSTANCES).items,
      contextCount: contexts.length,
      warnings: await this.gaps.describe(),
    };
  }
}
