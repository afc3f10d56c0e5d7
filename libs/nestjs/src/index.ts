export {
  type ConfigChange,
  type ConfigSchema,
  ConfigSnapshot,
  digestCredential,
  type Instance,
  type InstanceChanges,
  InstanceList,
  LiveConfig,
  NoInstanceError,
  type PickOptions,
  Quorate,
  Registration,
} from '@quorate/sdk';
export { LOCAL_CONFIG, withLiveConfig } from './config-service';
export { OnConfigChange } from './on-config-change';
export type { QuorateModuleOptions } from './options';
export { QuorateModule } from './quorate.module';
export { Registrar } from './registrar';
