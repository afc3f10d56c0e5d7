export type { TlsOptions } from '@quorate/host';
export type { MemberAddress } from './config/members';
export type { LogLevel, ServerOptions } from './config/options';
export { readZooCfg } from './config/zoo-cfg';
export type { QuorumServer, ServerStatus } from './server';
export { startServer } from './start-server';
export { StartupError } from './startup-error';
export * from './transfer';
