export { ClientError, type ConnectionState, digestCredential } from '@quorate/client';
export { ConfigSnapshot } from './config-snapshot';
export { type InstanceChanges, InstanceList } from './instance-list';
export * from './layout';
export { type ConfigChange, LiveConfig } from './live-config';
export { type ConfigOptions, Quorate, type QuorateOptions } from './quorate';
export { checkRegisterOptions, type RegisterOptions, Registration } from './registration';
export { type RegistryUpdate, RegistryView, type RegistryViewOptions } from './registry-view';
export { type InstanceChange, type Rewrite, type ServiceChange, ServiceView } from './service-view';
