import { DecodeError, ErrorCode, type Reader } from '@quorate/protocol';
import type { Proposer } from '@quorate/zab';
import { isLoopback, type MemberAddress, type MemberList, memberListProblem, parseServerLine } from '../config/members';
import type { Settings } from '../config/options';

const ANY_CONFIG = -1;

interface Reconfig {
  readonly joining: string[];
  readonly leaving: string[];
  /** If given, it replaces the list, and the other two do not count. */
  readonly replacing: string[] | null;
  readonly fromVersion: number;
}

function readReconfig(body: Reader): Reconfig | null {
  const items = (text: string | null): string[] | null =>
    text?.split(',').flatMap((item) => (item.trim() === '' ? [] : item.trim())) ?? null;
  try {
    const [joining, leaving, replacing] = [1, 2, 3].map(() => items(body.nullableString()));
    return { joining: joining ?? [], leaving: leaving ?? [], replacing, fromVersion: body.long() };
  } catch (error) {
    if (error instanceof DecodeError) return null;
    throw error;
  }
}

function changedList({ joining, leaving, replacing }: Reconfig, current: MemberList): MemberAddress[] | null {
  const added = (replacing ?? joining).map(parseServerLine);
  if (!added.every((member) => member !== null)) return null;
  if (replacing !== null) return added;
  if (added.some(({ clientPort }) => clientPort === undefined) || !leaving.every((id) => /^\d+$/.test(id))) return null;
  const gone = [...leaving.map(Number), ...added.map(({ id }) => id)];
  return [...current.members.filter(({ id }) => !gone.includes(id)), ...added];
}

function isAcceptable(members: readonly MemberAddress[], { standaloneEnabled, peerSecret }: Settings): boolean {
  const voters = members.filter(({ observer }) => observer !== true);
  // Dialling the wildcard address reaches this machine only.
  const exposed = members.some(({ host }) => !isLoopback(host) && host !== '0.0.0.0');
  if (exposed && peerSecret === '') return false;
  return voters.length >= (standaloneEnabled ? 2 : 1) && memberListProblem(members) === undefined;
}

/** The member list that a reconfig request asks for, or the error that refuses it. */
export function judgeReconfig(
  body: Reader,
  current: MemberList,
  proposer: Proposer,
  settings: Settings,
): readonly MemberAddress[] | ErrorCode {
  const request = readReconfig(body);
  if (request === null) return ErrorCode.MarshallingError;
  if (request.fromVersion !== ANY_CONFIG && request.fromVersion !== current.version) return ErrorCode.BadVersion;
  const members = changedList(request, current);
  if (members === null || !isAcceptable(members, settings)) return ErrorCode.BadArguments;
  return proposer.hasQuorumIn(members) ? members : ErrorCode.NewConfigNoQuorum;
}
