export { type Access, accessOf } from './access';
export {
  type Ack,
  ackPath,
  type AckRecord,
  type AckStatus,
  ackStatus,
  type ConfigVersion,
  encodeAck,
  parseAck,
} from './acks';
export {
  type Canary,
  canaryPaths,
  type CanarySelector,
  type CanaryState,
  canaryState,
  type ConfigInstance,
  isSelected,
  planCanaryAbort,
  planCanaryPromotion,
  planCanarySelector,
  planCanaryStart,
  readCanary,
  withCanary,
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
  storedContext,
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
  contextState,
  encodeMarker,
  keyOfPath,
  keyPath,
  keyProblem,
  layersOf,
  parseMarker,
  readContext,
  SHARED_APP,
  splitContext,
} from './contexts';
export { type Consumer, consumerPath, CONSUMERS_ROOT } from './consumers';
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
  unescapeName,
} from './names';
export { type KeyChange, planRelease, type ReleaseEdit, type ReleasePlan } from './releases';
export { keepingRewrite } from './rewrite';
export { getsTraffic } from './status';
export {
  encodeFailedCheck,
  encodeOverride,
  FAILED_CHECKS_ROOT,
  type FailedCheck,
  failedCheckPath,
  type Override,
  overridePath,
  OVERRIDES_ROOT,
  parseFailedCheck,
  parseOverride,
} from './verdicts';
