export enum Op {
  Create = 1,
  Delete = 2,
  Exists = 3,
  GetData = 4,
  SetData = 5,
  GetAcl = 6,
  SetAcl = 7,
  GetChildren = 8,
  Sync = 9,
  Ping = 11,
  GetChildren2 = 12,
  Check = 13,
  Multi = 14,
  Create2 = 15,
  Reconfig = 16,
  CheckWatches = 17,
  RemoveWatches = 18,
  CreateContainer = 19,
  CreateTtl = 21,
  MultiRead = 22,
  Auth = 100,
  SetWatches = 101,
  Sasl = 102,
  GetEphemerals = 103,
  GetAllChildrenNumber = 104,
  SetWatches2 = 105,
  AddWatch = 106,
  WhoAmI = 107,
  CloseSession = -11,
  /** In a multi: an entry that failed, or the end of the list. */
  Error = -1,
}

/** The xids that are not sequence numbers. */
export enum Xid {
  WatchEvent = -1,
  Ping = -2,
  Auth = -4,
  SetWatches = -8,
}

export enum ErrorCode {
  Ok = 0,
  SystemError = -1,
  RuntimeInconsistency = -2,
  DataInconsistency = -3,
  ConnectionLoss = -4,
  MarshallingError = -5,
  Unimplemented = -6,
  OperationTimeout = -7,
  BadArguments = -8,
  UnknownSession = -12,
  NewConfigNoQuorum = -13,
  ReconfigInProgress = -14,
  ApiError = -100,
  NoNode = -101,
  NoAuth = -102,
  BadVersion = -103,
  NoChildrenForEphemerals = -108,
  NodeExists = -110,
  NotEmpty = -111,
  SessionExpired = -112,
  InvalidCallback = -113,
  InvalidAcl = -114,
  AuthFailed = -115,
  SessionMoved = -118,
  NotReadOnly = -119,
  EphemeralOnLocalSession = -120,
  NoWatcher = -121,
  RequestTimeout = -122,
  ReconfigDisabled = -123,
  SessionClosedRequireAuth = -124,
  QuotaExceeded = -125,
  ThrottledOp = -127,
}

/** An enumeration on the wire, not a set of bits. */
export enum CreateMode {
  Persistent = 0,
  Ephemeral = 1,
  PersistentSequential = 2,
  EphemeralSequential = 3,
  Container = 4,
  Ttl = 5,
  TtlSequential = 6,
}

export enum Permission {
  Read = 1,
  Write = 2,
  Create = 4,
  Delete = 8,
  Admin = 16,
  All = 31,
}

export enum EventType {
  NodeCreated = 1,
  NodeDeleted = 2,
  NodeDataChanged = 3,
  NodeChildrenChanged = 4,
}

export enum AddWatchMode {
  Persistent = 0,
  Recursive = 1,
}

/** What `checkWatches` and `removeWatches` look for. */
export enum WatcherType {
  Children = 1,
  Data = 2,
  Any = 3,
  Persistent = 4,
  Recursive = 5,
}

/** The version that matches every version. */
export const ANY_VERSION = -1;
