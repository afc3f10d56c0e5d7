/**
 * A transaction is the leader's verdict on a request: members apply it without checking anything. It is
 * `long time, long connectionId, byte type`, then the fields given here. Logs hold these bytes, so the numbers and
 * layouts are part of the stored format.
 */
export enum TxnType {
  /** session. It opens the session, or moves it to another connection. */
  AttachSession = 1,
  /** long sessionKey. Its nodes are not listed, so the entry is small however many there are. */
  CloseSession = 2,
  /** int errorCode. It changes nothing, but takes the failure through the same commit as a success. */
  Failure = 3,
  /** path. Committing it proves that the leader still leads. */
  Sync = 4,
  /** path, data, buffer acl, byte kind, long lifetime, bool replyWithStat */
  Create = 5,
  /** path */
  Delete = 6,
  /** path, data */
  SetData = 7,
  /** path, buffer acl */
  SetAcl = 8,
  /** Only inside a multi. */
  Check = 9,
  /** To the end: a byte type and the fields of each step. */
  Multi = 10,
  /** int stepCount, int failedStep, int errorCode */
  MultiFailure = 11,
  /** data: the member list, for /zookeeper/config */
  SetConfig = 12,
}

/** The version of /zookeeper/config's Stat, once it holds a member list. */
export const CONFIG_VERSION = -1;

/** The connection id of what the leader does unasked: expiry and reaping. */
export const NO_CONNECTION = 0;
