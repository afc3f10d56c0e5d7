export {
  type ConfigChange,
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
export type { QuorateModuleOptions } from './options';
export { QuorateModule } from './quorate.module';
export { Registrar } from './registrar';
