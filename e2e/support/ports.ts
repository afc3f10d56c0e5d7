import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Below the range from which the system picks, so that no outgoing socket takes the port of a server that is down.
// Each Jest worker has a block of its own, and goes through it in order.
const BLOCK_SIZE = 5000;
const blockStart = 10_000 + (Number(process.env.JEST_WORKER_ID ?? 0) % 4) * BLOCK_SIZE;
let offset = randomInt(BLOCK_SIZE);

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  const opened = await once(server, 'listening').catch(() => null);
  if (opened !== null) await once(server.close(), 'close');
  return opened !== null;
}

/** Loopback ports in a row that were free a moment ago, for programs that cannot be given port 0. */
export async function freePorts(count: number): Promise<number[]> {
  for (;;) {
    const first = blockStart + (offset % (BLOCK_SIZE - count));
    offset += count;
    const ports = Array.from({ length: count }, (_, index) => first + index);
    if ((await Promise.all(ports.map(isFree))).every(Boolean)) return ports;
  }
}

export async function freePort(): Promise<number> {
  return (await freePorts(1))[0];
}
