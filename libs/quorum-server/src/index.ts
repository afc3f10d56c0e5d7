export type { LogLevel, MemberAddress, ServerOptions } from './config/options';
export { readZooCfg } from './config/zoo-cfg';
export type { QuorumServer, ServerStatus } from './server';
export { startServer } from './start-server';
export { StartupError } from './startup-error';
