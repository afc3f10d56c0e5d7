export { type Access, accessOf } from './access';
export { type Ack, type AckRecord, type AckStatus, ackStatus, type ConfigVersion, parseAck } from './acks';
export {
  type Canary,
  canaryPaths,
  type CanarySelector,
  type CanaryState,
  canaryState,
  type ConfigInstance,
  isSelected,
  planCanaryAbort,
  planCanarySelector,
  planCanaryStart,
} from './canaries';
export {
  type AclAt,
  cachedStoredContext,
  changesOf,
  type ContextChange,
  type ContextEdit,
  type ContextPlan,
  editOf,
  type KeyEdit,
  planChangeSet,
  planContext,
  readStoredContext,
  type StoredContext,
  withEdits,
} from './change-sets';
export { type ConfigLayer, type EffectiveValue, type LayerValue, mergeLayers } from './layers';
export { type ConfigTree, nestLayers } from './nesting';
export {
  cachedContext,
  type ContextMarker,
  contextName,
  contextPath,
  contextProblem,
  type ContextState,
  keyPath,
  keyProblem,
  layersOf,
  readContext,
  SHARED_APP,
  splitContext,
} from './contexts';
export { type Consumer, CONSUMERS_ROOT } from './consumers';
export { appCredential, credentialPath, CREDENTIALS_ROOT } from './credentials';
export { encodeInstance, parseInstance } from './curator';
export { providersPath } from './dubbo';
export {
  type BadInstance,
  type Flavour,
  type Instance,
  instancePath,
  type InstanceRecord,
  type InstanceStatus,
  MAX_WEIGHT,
  type RegisteredInstance,
  servicePath,
  type StatusCause,
} from './instances';
export {
  ACKS_ROOT,
  assertDelay,
  CANARIES_ROOT,
  CANARY_SECRETS_ROOT,
  CONFIG_ROOT,
  DUBBO_ROOT,
  escapeName,
  nameProblem,
  PLATFORM_ROOT,
  SECRETS_ROOT,
  SERVICES_ROOT,
} from './names';
export { type KeyChange, planRelease, type ReleaseEdit, type ReleasePlan } from './releases';
export { keepingRewrite } from './rewrite';
export {
  encodeFailedCheck,
  encodeOverride,
  FAILED_CHECKS_ROOT,
  type FailedCheck,
  failedCheckPath,
  type Override,
  overridePath,
  OVERRIDES_ROOT,
  parseOverride,
} from './verdicts';
