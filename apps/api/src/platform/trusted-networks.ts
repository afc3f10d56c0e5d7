import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';

export const LOOPBACK_NETWORKS = ['127.0.0.0/8', '::1/128'];

/** Reads a list of `loopback`, addresses and CIDR ranges, or `none`, into sorted CIDR ranges. */
export function parseTrustedNetworks(text: string): string[] {
  const entries = text.split(/[\s,]+/).filter(Boolean);
  if (entries.length === 0) throw new Error('Name at least one network, or "none".');
  if (entries.length === 1 && entries[0] === 'none') return [];
  return [...new Set(entries.flatMap((entry) => (entry === 'loopback' ? LOOPBACK_NETWORKS : toRange(entry))))].sort();
}

function toRange(entry: string): string {
  const [, address = '', bits] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  const maxBits = isIP(address) === 4 ? 32 : 128;
  if (isIP(address) === 0 || Number(bits) > maxBits) {
    throw new Error(`"${entry}" is not a network. Give ranges such as 10.0.0.0/8, "loopback", or "none" alone.`);
  }
  const range = `${address}/${bits ?? maxBits}`;
  const first = (maxBits === 32 ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(range);
  return `${first.toString()}/${Number(bits ?? maxBits)}`;
}
