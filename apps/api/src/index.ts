export { parseGroupGrants } from './auth/group-grants';
export { moveHistory } from './database/move-history';
export { resetAdminPassword, rotateKey, type Maintenance } from './maintenance';
export type { ApiOptions, OidcOptions } from './options';
export { PlatformKey } from './platform/platform-key';
export { LOOPBACK_NETWORKS, parseTrustedNetworks } from './platform/trusted-networks';
export { startApi, type RunningApi } from './start-api';
