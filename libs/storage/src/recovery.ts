import { FILE_HEADER_BYTES } from './blocks';
import type { Directory } from './directory';
import { blaming, DamageError } from './errors';
import { LogFile, type LogStart } from './log-file';
import { type LogListener, replayBlock } from './log-records';
import { NEW_MEMBER, readState, type StoredState, writeState } from './state-file';

export interface SnapshotLoader {
  add(chunk: Buffer): void;
  /** Replaces the state. */
  finish(): void;
}

/** The state that recovery rebuilds. A DecodeError from any of these means that the files are damaged. */
export interface Replay extends LogListener {
  /** Back to the empty tree. */
  reset(): void;
  loadSnapshot(): SnapshotLoader;
  /** What a log that started now would hold. */
  logStart(): LogStart;
}

export interface Recovered extends StoredState {
  /** Null after damage: then the state is empty, and only a snapshot from a leader makes the directory usable. */
  readonly log: LogFile | null;
  readonly damage: string | null;
  /** Set if the newest log was cut inside the part that was durable before it had its name. */
  readonly cutShort: string | null;
  /** The size of the logs since the snapshot. */
  readonly logBytes: number;
}

type Warn = (message: string) => void;

/** Reads the directory into `replay`. It changes nothing on disk that it has not found sound, or safe to drop. */
export async function recover(directory: Directory, replay: Replay, warn: Warn): Promise<Recovered> {
  // A killed process leaves names that can be seen but are not durable.
  await directory.disk.syncDirectory(directory.path);
  const logs = await directory.generations('log');
  const snapshots = await directory.generations('snapshot');
  let state: StoredState | null = null;
  try {
    state = await readState(directory);
    if (state === null && logs.length + snapshots.length > 0) {
      throw new DamageError(`${directory.pathOf('state')} is missing`);
    }
    if (state === null) await writeState(directory, (state = { member: NEW_MEMBER, generation: 0 }));
    const generation = logs.at(-1) ?? 0;
    if (generation < state.generation)
      throw new DamageError(`${directory.pathOf(`log.${state.generation}`)} is missing`);
    const first = await loadNewestSnapshot(directory, replay, snapshots, logs, warn);
    const { reopened, logBytes } = await replayLogs(directory, replay, first, generation);
    // Not sooner, because files of a newer format are refused above, and their drafts are not ours to remove.
    await directory.removeDrafts();
    // A leader's snapshot counts only once its log exists. One without must not be paired with a later log.
    await directory.remove('snapshot', (number) => number > generation);
    const cutShort = reopened === null && generation > 0 ? lostRecords(directory, generation) : null;
    // The flag goes first, because a new log leaves no other trace of the loss.
    const member = { ...state.member, needsRepair: state.member.needsRepair || cutShort !== null };
    if (cutShort !== null) await writeState(directory, { member, generation });
    const recovered = { member, generation: Math.max(generation, 1) };
    const log = reopened ?? (await LogFile.create(directory, recovered.generation, replay.logStart()));
    if (recovered.generation > state.generation) await writeState(directory, recovered);
    return { ...recovered, log, logBytes, cutShort, damage: null };
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    await directory.removeDrafts();
    replay.reset();
    const generation = Math.max(state?.generation ?? 0, ...logs, ...snapshots);
    const member = state?.member ?? NEW_MEMBER;
    return { member, generation, log: null, damage: error.message, cutShort: null, logBytes: 0 };
  }
}

/** Returns the number of the first log to replay. An older snapshot serves only if every log since is there. */
async function loadNewestSnapshot(
  directory: Directory,
  replay: Replay,
  snapshots: readonly number[],
  logs: readonly number[],
  warn: Warn,
): Promise<number> {
  let damage: DamageError | undefined;
  let generation = logs.at(-1) ?? 1;
  for (; logs.includes(generation); generation--) {
    const name = `snapshot.${generation}`;
    if (!snapshots.includes(generation)) continue;
    try {
      const loader = replay.loadSnapshot();
      await directory.read(name, (chunk) => loader.add(chunk));
      await blaming(directory.pathOf(name), () => loader.finish());
      return generation;
    } catch (error) {
      if (!(error instanceof DamageError)) throw error;
      warn(`${error.message}. Trying the older snapshot and logs.`);
      damage ??= error;
    }
  }
  if (logs.length > 0 && generation > 0) {
    throw damage ?? new DamageError(`${directory.pathOf(`snapshot.${generation + 1}`)} is missing`);
  }
  replay.reset();
  return 1;
}

function lostRecords(directory: Directory, generation: number): string {
  return `${directory.pathOf(`log.${generation}`)} has lost all its records`;
}

/** Reopens the last log, unless it has no record. */
async function replayLogs(
  directory: Directory,
  replay: Replay,
  first: number,
  last: number,
): Promise<{ reopened: LogFile | null; logBytes: number }> {
  let logBytes = 0;
  for (let generation = first; generation <= last; generation++) {
    const name = `log.${generation}`;
    const { salt, position } = await directory.read(name, (block) => replayBlock(block, replay));
    logBytes += position;
    if (position === FILE_HEADER_BYTES) {
      if (generation < last) throw new DamageError(lostRecords(directory, generation));
    } else if (generation === last) {
      return { reopened: await LogFile.reopen(directory, generation, salt, position), logBytes };
    }
  }
  return { reopened: null, logBytes };
}
