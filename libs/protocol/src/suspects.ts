/**
 * A Quorate server tells everyone when a registered client seems to be gone, long before its session expires. For
 * each znode that holds such a session's ephemeral nodes, as `/services/orders` does, the leader creates a mark:
 * `/zookeeper/suspects/services/orders/<session id in hex>`. The mark is an ephemeral node of that same session, and
 * its data is the {@link SuspectCause}. It goes when the client is back, or with the session. Anyone may read the
 * marks, and only the leader writes them. The nodes above a mark come and go as needed.
 */
export const SUSPECTS_PATH = '/zookeeper/suspects';

/** Only the owners of ephemeral nodes below these are marked. */
export const REGISTRY_ROOTS: readonly string[] = ['/services', '/dubbo'];

/** The client's side closed the connection, or it has sent nothing for two thirds of its session timeout. */
export type SuspectCause = 'socket-lost' | 'silent';

/** The parent of the marks for the owners of the ephemeral children of `path`. */
export function suspectsPathOf(path: string): string {
  return SUSPECTS_PATH + path;
}
