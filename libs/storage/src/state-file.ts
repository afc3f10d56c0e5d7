import { Reader, Writer } from '@quorate/protocol';
import type { Directory } from './directory';
import { DamageError } from './errors';

const NAME = 'state';

export interface MemberState {
  readonly acceptedEpoch: number;
  readonly currentEpoch: number;
  readonly clusterId: number;
  readonly needsRepair: boolean;
}

export interface StoredState {
  readonly member: MemberState;
  /** A log of this number has existed, so that losing the newest log does not go unnoticed. */
  readonly generation: number;
}

export const NEW_MEMBER: MemberState = { acceptedEpoch: 0, currentEpoch: 0, clusterId: 0, needsRepair: false };

export async function writeState(directory: Directory, { member, generation }: StoredState): Promise<void> {
  const out = new Writer().long(member.acceptedEpoch).long(member.currentEpoch).long(member.clusterId);
  const draft = await directory.draft();
  await draft.add(out.bool(member.needsRepair).long(generation).written());
  await draft.publish(NAME);
}

/** Null if there is no such file. */
export async function readState(directory: Directory): Promise<StoredState | null> {
  if (!(await directory.disk.list(directory.path)).includes(NAME)) return null;
  const found: StoredState[] = [];
  await directory.read(NAME, (payload) => {
    const from = Reader.of(payload);
    const epochs = { acceptedEpoch: from.long(), currentEpoch: from.long() };
    found.push({ member: { ...epochs, clusterId: from.long(), needsRepair: from.bool() }, generation: from.long() });
  });
  if (found.length !== 1) throw new DamageError(`${directory.pathOf(NAME)} is damaged`);
  return found[0];
}
