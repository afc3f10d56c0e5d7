import { Injectable } from '@nestjs/common';
import { Permission, type Acl } from '@quorate/client';
import { CONFIG_ROOT, contextPath, OVERRIDES_ROOT, SECRETS_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { ContextCache } from '../config/context-cache';
import { Acls, CHANGE, worldPermissions } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';
import { Registry } from '../services/registry';
import { isMasked } from '../znodes/acl-entries';

const { Read, Write, Create, Delete, Admin } = Permission;

/** Finds where ACLs that the platform did not make, and so leaves alone, let in more or less than it would. */
@Injectable()
export class AclGaps {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly contexts: ContextCache,
    private readonly registry: Registry,
  ) {}

  async describe(): Promise<string[]> {
    const configPaths = [CONFIG_ROOT, ...this.contexts.names().map((name) => contextPath(name))];
    const [services, config, secrets, readers] = await this.link.run(() =>
      Promise.all([
        this.openAmong([SERVICES_ROOT], CHANGE),
        this.openAmong(configPaths, CHANGE),
        this.openAmong([SECRETS_ROOT], Read | CHANGE),
        this.aclOf(OVERRIDES_ROOT),
      ]),
    );
    const denied = [...this.contexts.denied, ...this.registry.denied];
    const cure = (path: string, flags = ''): string =>
      `To close it, run in zkCli.sh: setAcl ${flags}${quoted(path)} ${aclText(this.acls.at(path))}`;
    return [
      services.length > 0 &&
        `Anyone who reaches the ensemble may register below ${SERVICES_ROOT}. ${cure(SERVICES_ROOT)}`,
      config.length > 0 &&
        `Anyone who reaches the ensemble may change ${listOf(config)}, while keys that Quorate adds can be read ` +
          `only from the trusted networks. ${cure(config[0], '-R ')}`,
      secrets.length > 0 && `${SECRETS_ROOT} is open to anyone who reaches the ensemble. ${cure(SECRETS_ROOT)}`,
      readers.some(isMasked) &&
        `Subscribers that log in cannot see drains and failed checks, because the platform may not copy their digests ` +
          `from the ACL of ${SERVICES_ROOT}. Add ${aclText(this.acls.private)} to it, and restart the API.`,
      denied.length > 0 && `The platform may not read ${listOf(denied)}. Add ${aclText(this.acls.private)} to the ACL.`,
    ].filter((warning) => warning !== false);
  }

  private async aclOf(path: string): Promise<Acl[]> {
    return (await this.link.client.getAcl(path).catch(ignoring('NoNode', 'NoAuth')))?.acl ?? [];
  }

  private async openAmong(paths: string[], permissions: number): Promise<string[]> {
    const acls = await Promise.all(paths.map((path) => this.aclOf(path)));
    return paths.filter((path, index) => !this.acls.isGoverned(path) && worldPermissions(acls[index]) & permissions);
  }
}

function listOf([first, ...others]: string[]): string {
  return others.length === 0 ? first : `${first} and ${others.length} more`;
}

/** As zkCli.sh takes it. */
function aclText(acl: Acl[]): string {
  const letters = Object.entries({ c: Create, d: Delete, r: Read, w: Write, a: Admin });
  const lettersOf = (perms: number): string => letters.map(([letter, bit]) => (perms & bit ? letter : '')).join('');
  return acl.map(({ scheme, id, perms }) => `${scheme}:${id}:${lettersOf(perms)}`).join();
}

function quoted(path: string): string {
  return /^[\w/,.-]+$/.test(path) ? path : JSON.stringify(path);
}
