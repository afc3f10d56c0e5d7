export { type Address, formatAddress } from '@quorate/host';
export {
  type Acl,
  ANY_VERSION,
  childPath,
  DEFAULT_MAX_FRAME_BYTES,
  epochOf,
  hex,
  type Identity,
  INSPECTION_GUARD_PATH,
  type MemberReport,
  type MemberRole,
  MEMBERS_PATH,
  type MembersReport,
  OPEN_ACL,
  parentPath,
  pathProblem,
  Permission,
  type SessionReport,
  SESSIONS_PATH,
  type SessionsReport,
  type Allowance,
  type Grant,
  POLICY_PATH,
  POLICY_ROOTS,
  type SessionDetails,
  type Stat,
  type SuspectCause,
  SUSPECTS_PATH,
  suspectsPathOf,
} from '@quorate/protocol';
export { Client, connect, type PersistentWatch, type ReadOptions } from './client';
export { parseConnectString } from './connect-string';
export { digestCredential, digestIdentity } from './digest';
export { ClientError, type ClientErrorCode, hasCode, isConnectionError, type Outcome } from './errors';
export { fourLetterWord } from './four-letter-word';
export type { MultiResults, ReadOp, WriteOp } from './multi';
export type { Created, CreateOptions, Data, NodeData, Reconfiguration, VersionOption } from './operations';
export type { ClientHost, ClientOptions, ClientTls, Credential } from './options';
export type { ConnectionState } from './session';
export type { Watcher, WatchEvent } from './watches';
export { TreeCache, type TreeCacheOptions, type TreeChange } from './tree-cache';
export { deleteTree, deniedError, ensurePath, readTree } from './trees';

export { Barrier } from './recipes/barrier';
export type { ContenderOptions, Hold } from './recipes/contender';
export { Counter } from './recipes/counter';
export { Group, type Members } from './recipes/group';
export { LeaderElection, Lock, type LockLine, ReadWriteLock } from './recipes/locks';
export type { WaitOptions } from './recipes/patience';
export { Presence, type PresenceOptions } from './recipes/presence';
export { uniqueName } from './recipes/unique-name';
export { type WorkItem, WorkQueue } from './recipes/work-queue';
