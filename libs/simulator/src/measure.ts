import { hasCode } from '@quorate/client';
import type { Cluster } from './cluster/cluster';
import { isWrite } from './wire/messages';
import type { Tally } from './world/world';

const EPOCH_SIZE = 2 ** 32;

/** The rare paths that the server tells of in its log. */
const LOGGED: Record<string, RegExp> = {
  'snapshots installed from a leader': /installed a snapshot/i,
  'logs truncated': /dropping .* never committed/i,
  'epochs filled': /its epoch is full/,
  'leaders that handed over': /No longer leading: it is shutting down/,
  'damaged members that asked for repair': /neither serves nor votes/,
};

/** Counts what a run reached, which shows that the faults lead somewhere. */
export function measure({ members, shape, entries, conversations, holds }: Cluster): Tally {
  const count = <T>(items: readonly T[], matches: (item: T) => unknown): number => items.filter(matches).length;
  const lines = members.flatMap(({ logLines }) => logLines);
  const exchanges = conversations.flatMap((conversation) => conversation.exchanges);
  const writes = exchanges.filter(({ request }) => isWrite(request));
  const received = conversations.flatMap((conversation) => conversation.received);
  return {
    [`runs with ${shape.voters} ${shape.voters === 1 ? 'voter' : 'voters'}`]: 1,
    'runs with observers': shape.observers ? 1 : 0,
    'member lists changed': count(entries, ({ config, cause }) => config && cause.kind === 'write'),
    'read-only sessions': count(conversations, ({ welcome }) => welcome?.readOnly),
    'entries committed': entries.length,
    'epochs with a commit': new Set(entries.map(({ zxid }) => Math.floor(zxid / EPOCH_SIZE))).size,
    'writes answered': count(writes, ({ reply }) => reply),
    'writes unanswered': count(writes, ({ reply }) => !reply),
    'reads answered': count(exchanges, ({ request, reply }) => reply && request.op !== 'ping' && !isWrite(request)),
    'watch events': count(received, (item) => 'event' in item),
    'sessions resumed': count(conversations, ({ hello, welcome }) => hello?.sessionId && welcome?.timeoutMs),
    'sessions expired': count(entries, ({ cause }) => cause.kind === 'expire'),
    'locks granted': holds.grants.length,
    'locks given up by their signal': count(holds.grants, ({ signal }) => hasCode(signal.reason, 'SessionExpired')),
    'suspect marks set': count(entries, ({ cause }) => cause.kind === 'mark'),
    'nodes reaped': count(entries, ({ cause }) => cause.kind === 'reap'),
    'snapshots written': count(
      members.flatMap(({ machine }) => machine.volume.renamed),
      (path) => path.includes('snapshot'),
    ),
    'members stopped by a disk error': members.flatMap(({ exits }) => exits).length,
    ...Object.fromEntries(
      Object.entries(LOGGED).map(([name, pattern]) => [name, count(lines, (line) => pattern.test(line))]),
    ),
  };
}
