import { parseConnectString } from './connect-string';
import { digestIdentity } from './digest';

it('reads a connect string as people type it', () => {
  expect(parseConnectString(' zk1 , 10.0.0.2:2182,[::1]:2183,/apps/a\r\n')).toEqual({
    addresses: [
      { host: 'zk1', port: 2181 },
      { host: '10.0.0.2', port: 2182 },
      { host: '::1', port: 2183 },
    ],
    chroot: '/apps/a',
  });
  expect(parseConnectString('zk1/').chroot).toBe('');
});

it.each([
  ['', 'names no server'],
  ['zookeeper://zk1', 'takes no scheme'],
  ['zk1:2181 zk2:2181', 'not a host and a port'],
  ['zk1:70000', 'between 1 and 65535'],
  ['zk1/a//b', 'chroot'],
  ['zk1:2181/app,zk2:2181/app', 'only once, at the end'],
])('names what is wrong with %j', (connectString, reason) => {
  expect(() => parseConnectString(connectString)).toThrow(reason);
});

it("gives ZooKeeper's digest identity", () => {
  expect(digestIdentity('super', 'test').id).toBe('super:D/InIHSb7yEEbrWz8b9l71RjZJU=');
});
