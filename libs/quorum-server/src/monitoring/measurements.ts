import type { Clients } from '../clients/clients';
import type { Described } from './described';
import type { FileDescriptors } from './system';

/** Under ZooKeeper's name, which its dashboards and alerts go by. */
export type Measurement = readonly [name: string, value: number, help: string];

/** ZooKeeper counts the root twice. */
export function nodeCount({ tree }: Clients): number {
  return tree.nodes.count + 1;
}

export function outstandingRequests({ connections }: Clients): number {
  let count = 0;
  for (const { queue } of connections.values()) count += queue.count;
  return count;
}

/** The numbers that `mntr` and the Prometheus endpoint share. */
export function* measure(server: Described, descriptors: FileDescriptors | null): Iterable<Measurement> {
  const { clients, member, members } = server;
  const { traffic, tree, watches, connections, clock, startedMs, settings } = clients;
  const nowMs = clock.monotonicMs();
  yield ['avg_latency', Number(traffic.averageMs.toFixed(4)), 'Mean latency of the sampled requests, in milliseconds.'];
  yield ['max_latency', Math.ceil(traffic.maxMs), 'Highest latency of a sampled request, in milliseconds.'];
  yield ['min_latency', Math.floor(traffic.minMs), 'Lowest latency of a sampled request, in milliseconds.'];
  yield ['packets_received', traffic.received, 'Requests received.'];
  yield ['packets_sent', traffic.sent, 'Replies and watch events sent.'];
  yield ['num_alive_connections', connections.size, 'Client connections.'];
  yield ['outstanding_requests', outstandingRequests(clients), 'Requests not answered yet.'];
  yield ['znode_count', nodeCount(clients), 'Znodes, with the root counted twice.'];
  yield ['watch_count', watches.count, 'Watches held on this member.'];
  yield ['ephemerals_count', tree.sessions.ephemeralCount, 'Ephemeral znodes.'];
  yield ['approximate_data_size', tree.nodes.contentBytes, 'Bytes of all paths and data.'];
  yield ['uptime', Math.round(nowMs - startedMs), 'Milliseconds since the start.'];
  yield ['global_sessions', tree.sessions.size, 'Sessions of the whole ensemble.'];
  const local = [...connections.values()].filter(({ readOnly, sessionKey }) => readOnly && sessionKey === 0);
  yield ['local_sessions', local.length, 'Sessions that only this member knows, in read-only mode.'];
  yield ['auth_failed_count', traffic.authFailures, 'Failed attempts to authenticate.'];
  if (descriptors !== null) {
    yield ['open_file_descriptor_count', descriptors.open, 'Open files and sockets.'];
    yield ['max_file_descriptor_count', descriptors.max, 'The limit on open files and sockets.'];
  }
  if (settings.standalone) return;
  yield ['quorum_size', members.filter(({ observer }) => observer !== true).length, 'Members that vote.'];
  const leadership = member.leadership();
  if (leadership === null) return;
  const { learners, followers, nonVoters, observers, sinceMs, proposalBytes } = leadership;
  yield ['learners', learners, 'Members connected to this leader.'];
  yield ['synced_followers', followers, 'Voters in step with this leader.'];
  yield ['synced_non_voting_followers', nonVoters, 'Members in step with this leader that are not on the member list.'];
  yield ['synced_observers', observers, 'Observers in step with this leader.'];
  yield ['pending_syncs', 0, 'Always 0: a sync is committed like a write, and never waits apart.'];
  yield ['leader_uptime', Math.round(nowMs - sinceMs), 'Milliseconds since this member began to lead.'];
  yield ['last_proposal_size', proposalBytes.last, 'Bytes of the last batch proposed.'];
  yield ['max_proposal_size', proposalBytes.max, 'Bytes of the largest batch proposed.'];
  yield ['min_proposal_size', proposalBytes.min, 'Bytes of the smallest batch proposed.'];
}
