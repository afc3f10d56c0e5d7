export { UnusableDirectoryError } from './errors';
export type { LogStart } from './log-file';
export type { Checkpoint } from './log-records';
export type { Replay, SnapshotLoader } from './recovery';
export { Storage } from './storage';
