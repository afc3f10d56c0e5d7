import { parseTrustedNetworks } from './trusted-networks';

it.each([
  ['none', []],
  ['loopback', ['127.0.0.0/8', '::1/128']],
  [' 10.1.2.3/8 , 192.168.0.7,10.0.0.0/8,', ['10.0.0.0/8', '192.168.0.7/32']],
  ['FD00:0:0::1/64', ['fd00::/64']],
])('reads %j', (text, ranges) => expect(parseTrustedNetworks(text)).toEqual(ranges));

it.each(['', '10/8', '010.0.0.1', '10.0.0.0/33', '10.0.0.0/', 'example.com', 'none,loopback', 'fe80::1%eth0'])(
  'refuses %j',
  (text) => expect(() => parseTrustedNetworks(text)).toThrow(/network/),
);
