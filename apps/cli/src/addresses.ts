import { formatAddress } from '@quorate/client';

/** Any other name may lead to a network. The empty one means every address. */
export function isLoopback(host: string): boolean {
  return /^(localhost|::1|127(\.\d+){3})$/i.test(host);
}

/** Where this machine reaches a server that listens on `host`. */
export function localAddressOf(host: string | undefined, port: number): string {
  return formatAddress({ host: !host || ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host, port });
}
