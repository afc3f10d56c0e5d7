import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import type { Address } from '@quorate/client';

/**
 * An address at which others can probably reach this machine: the one it uses to reach the ensemble. Loopback would
 * be of no use to other machines, so for a local ensemble it is that of the first network interface, if there is one.
 */
export async function ownAddress(server: Address): Promise<string> {
  const routed = await localAddressFor(server);
  const interfaces = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  if (!interfaces.some(({ address, internal }) => internal && address === routed)) return routed;
  return interfaces.find(({ family, internal }) => family === 'IPv4' && !internal)?.address ?? routed;
}

/** Connecting a UDP socket picks a route and sends nothing. */
async function localAddressFor({ host, port }: Address): Promise<string> {
  const { address, family } = await lookup(host);
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4');
  try {
    socket.connect(port, address);
    await once(socket, 'connect');
    return socket.address().address;
  } finally {
    socket.close();
  }
}
