import ipaddr from 'ipaddr.js';
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';

export type Resolver = (host: string) => Promise<LookupAddress[]>;

/** An address that no check may go to. */
export class RefusedAddress extends Error {}

const REFUSED_RANGES: Record<string, string | undefined> = {
  linkLocal: 'a link-local address',
  unspecified: 'not the address of a host',
  broadcast: 'not the address of a host',
  multicast: 'not the address of a host',
};

/** The clouds' metadata services that are not link-local. */
const METADATA_ADDRESSES = ['100.100.100.200', 'fd00:ec2::254', 'fd20:ce::254'];

/** IPv6 ranges whose last four bytes are the IPv4 address that is really reached. */
const IPV4_CARRIERS = ['ipv4Mapped', 'rfc6145', 'rfc6052'];

/** Whoever may register chooses where checks go, and must not reach a cloud's metadata service that way. */
export class AddressGuard {
  /** A lookup cannot be called off, so checks that time out on a slow name share one, and do not pile up. */
  private readonly lookups = new Map<string, Promise<LookupAddress[]>>();

  constructor(private readonly resolver: Resolver = (host) => lookup(host, { all: true })) {}

  /** The addresses of a host, all of them allowed. Dial these: the name might resolve to others the next time. */
  async resolve(host: string): Promise<LookupAddress[]> {
    const family = isIP(host);
    const addresses = family === 0 ? await this.lookUp(host) : [{ address: host, family }];
    for (const { address } of addresses) {
      const objection = objectionTo(address);
      if (objection)
        throw new RefusedAddress(`${family === 0 ? `${host} resolves to ${address}, which` : host} is ${objection}`);
    }
    return addresses;
  }

  private lookUp(host: string): Promise<LookupAddress[]> {
    const pending = this.lookups.get(host) ?? this.resolver(host).finally(() => this.lookups.delete(host));
    this.lookups.set(host, pending);
    return pending;
  }
}

function objectionTo(address: string): string | undefined {
  let ip = ipaddr.parse(address.split('%')[0]);
  if (IPV4_CARRIERS.includes(ip.range())) ip = ipaddr.fromByteArray(ip.toByteArray().slice(-4));
  return METADATA_ADDRESSES.includes(ip.toString()) ? "a cloud's metadata service" : REFUSED_RANGES[ip.range()];
}
