import { type Allowance, Permission } from '@quorate/client';
import { CONSUMERS_ROOT } from './consumers';
import { SHARED_APP } from './contexts';
import { credentialPath } from './credentials';
import { ACKS_ROOT, CANARIES_ROOT, CANARY_SECRETS_ROOT, CONFIG_ROOT, SECRETS_ROOT, SERVICES_ROOT } from './names';
import { FAILED_CHECKS_ROOT, OVERRIDES_ROOT } from './verdicts';

const { Read, Write, Create, Delete } = Permission;
const USE = Read | Write | Create | Delete;

/** A grant of the server's path policy, without its identities. */
export interface Access {
  readonly allow: Allowance[];
  /** What anonymous clients may no longer write, once this app has a credential. */
  readonly reserve: string[];
}

/** Every path that the SDK and stock clients need with an app's credential or, for null, from a trusted network. */
export function accessOf(app: string | null): Access {
  const own = [SERVICES_ROOT, ACKS_ROOT].map((root) => (app === null ? root : `${root}/${app}`));
  const common = [
    ...[SERVICES_ROOT, OVERRIDES_ROOT, FAILED_CHECKS_ROOT].map(reading),
    ...[ACKS_ROOT, CONSUMERS_ROOT].map((path): Allowance => ({ ...reading(path), match: 'node' })),
    ...[CONSUMERS_ROOT, ...own].map(using),
  ];
  if (app === null) return { allow: [...common, reading(CONFIG_ROOT), reading(CANARIES_ROOT)], reserve: [] };
  const contexts = [CONFIG_ROOT, SECRETS_ROOT, CANARIES_ROOT, CANARY_SECRETS_ROOT].flatMap((root) =>
    [...new Set([app, SHARED_APP])].flatMap((name): Allowance[] => [
      reading(`${root}/${name}`),
      { ...reading(`${root}/${name},`), match: 'prefix' },
    ]),
  );
  return { allow: [...common, ...contexts, reading(credentialPath(app))], reserve: own };
}

function reading(path: string): Allowance {
  return { perms: Read, path };
}

/** The roots themselves are the platform's, so only what is below them is given. */
function using(path: string): Allowance {
  const isRoot = [SERVICES_ROOT, ACKS_ROOT, CONSUMERS_ROOT].includes(path);
  return isRoot ? { perms: USE, path: `${path}/`, match: 'prefix' } : { perms: USE, path };
}
