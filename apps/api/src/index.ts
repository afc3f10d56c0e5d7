export type { ApiOptions } from './options';
export { LOOPBACK_NETWORKS, parseTrustedNetworks } from './platform/trusted-networks';
export { startApi, type RunningApi } from './start-api';
