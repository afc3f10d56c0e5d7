import { suspectsPathOf } from '@quorate/client';
import { CONSUMERS_ROOT } from './consumers';
import { providersPath } from './dubbo';
import { DUBBO_ROOT, SERVICES_ROOT } from './names';
import { FAILED_CHECKS_ROOT, OVERRIDES_ROOT } from './verdicts';

/** The kinds of znode that say something about a service. */
export type EntryKind = 'mark' | 'instance' | 'provider' | 'override' | 'failedCheck' | 'consumer' | 'dubboConsumer';

/** A service's folder of one kind if `name` is undefined, or else an entry in that folder. */
export interface RegistryPlace {
  readonly kind: EntryKind;
  readonly service: string;
  readonly name: string | undefined;
}

/** Each folder is `<root>/<service><suffix>`. Marks come first, so that they are never read later than instances. */
const FOLDERS: readonly { kind: EntryKind; root: string; suffix: string }[] = [
  { kind: 'mark', root: suspectsPathOf(SERVICES_ROOT), suffix: '' },
  { kind: 'mark', root: suspectsPathOf(DUBBO_ROOT), suffix: '/providers' },
  { kind: 'instance', root: SERVICES_ROOT, suffix: '' },
  { kind: 'provider', root: DUBBO_ROOT, suffix: '/providers' },
  { kind: 'override', root: OVERRIDES_ROOT, suffix: '' },
  { kind: 'failedCheck', root: FAILED_CHECKS_ROOT, suffix: '' },
  { kind: 'consumer', root: CONSUMERS_ROOT, suffix: '' },
  { kind: 'dubboConsumer', root: DUBBO_ROOT, suffix: '/consumers' },
];

/** Dubbo's own folders, which stand beside the interfaces. */
const NOT_INTERFACES = new Set(['config', 'mapping', 'metadata'].map((name) => `${DUBBO_ROOT}/${name}`));

/** The subtrees to follow, for one service or for all. The overrides' root tells whether they may be read at all. */
export function registryRoots(service: string | undefined, withConsumers: boolean): string[] {
  const folders = FOLDERS.filter(({ kind }) => withConsumers || (kind !== 'consumer' && kind !== 'dubboConsumer'));
  const roots = folders.map(({ root, suffix }) =>
    service === undefined || root === OVERRIDES_ROOT ? root : `${root}/${service}${suffix}`,
  );
  return [...new Set(roots)];
}

/** Where a service's registrations are. */
export function registrationFolders(service: string): string[] {
  return [`${SERVICES_ROOT}/${service}`, providersPath(service)];
}

/** `above` is a znode on the way to the folders, and null one that does not concern the registry. */
export function placeOf(path: string): RegistryPlace | 'above' | null {
  for (const { kind, root, suffix } of FOLDERS) {
    if (path === root) return 'above';
    if (!path.startsWith(root) || path[root.length] !== '/') continue;
    const [service, ...rest] = path.slice(root.length + 1).split('/');
    if (suffix !== '') {
      if (NOT_INTERFACES.has(`${root}/${service}`)) return null;
      if (rest.length === 0) return 'above';
      if (`/${rest.shift()}` !== suffix) continue;
    }
    return rest.length > 1 ? null : { kind, service, name: rest[0] };
  }
  return null;
}
