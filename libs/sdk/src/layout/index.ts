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
export {
  type BadInstance,
  encodeInstance,
  type Instance,
  instancePath,
  type InstanceRecord,
  type InstanceStatus,
  parseInstance,
  servicePath,
} from './instances';
export {
  CONFIG_ROOT,
  escapeName,
  nameProblem,
  PLATFORM_ROOT,
  SECRETS_ROOT,
  SERVICES_ROOT,
  unescapeName,
} from './names';
export { type KeyChange, planRelease, type ReleaseEdit, type ReleasePlan } from './releases';
