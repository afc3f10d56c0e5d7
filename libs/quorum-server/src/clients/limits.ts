import { descriptorLimit } from '../monitoring/system';

/** A real one has 45 bytes. */
export const MAX_HANDSHAKE_BYTES = 1024;
export const GREETING_TIMEOUT_MS = 10_000;
/** Past these, a connection's socket is not read. */
export const MAX_QUEUED_REQUESTS = 2048;
export const MAX_QUEUED_BYTES = 2 << 20;
/** Past this, its reads wait until the client has taken its replies. */
export const BUSY_OUTPUT_BYTES = 256 << 10;
/** Events cannot wait, so past this the client is dropped rather than left to miss one. */
export const MAX_OUTPUT_BYTES = 128 << 20;

const MAX_CONNECTIONS = 100_000;
const SPARE_DESCRIPTORS = 1024;

/** Clients must not take the last descriptors: a member that cannot open its next log has to stop. */
export function defaultMaxConnections(descriptors = descriptorLimit() ?? Infinity): number {
  return Math.min(MAX_CONNECTIONS, Math.max(descriptors - SPARE_DESCRIPTORS, Math.floor(descriptors / 2)));
}
