import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { AddressGuard, RefusedAddress } from './address-guard';
import { probe } from './probe';

const requests: string[] = [];
const server = createServer(({ url, socket, headers }, response) => {
  requests.push(`${headers.host?.split(':')[0]} ${url}`);
  if (url === '/sick') response.writeHead(503, 'secret words').end('secret body');
  else if (url === '/moved') response.writeHead(302, { location: '/elsewhere' }).end();
  else if (url === '/garbage') socket.end('secret banner\r\n');
  else if (url === '/endless') response.write('and on');
  else if (url !== '/silent') response.end();
});
const guard = new AddressGuard(async () => [{ address: '127.0.0.1', family: 4 }]);
let target: { address: string; port: number; secure: boolean };

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  target = { address: 'orders.test', port: (server.address() as AddressInfo).port, secure: false };
});
beforeEach(() => void (requests.length = 0));

const get = (path: string, timeoutMs = 30_000) => probe(guard, { kind: 'http', path, timeoutMs }, target);
const tcp = () => probe(guard, { kind: 'tcp', path: null, timeoutMs: 30_000 }, target);

it.each([
  ['/health', null],
  ['/endless', null],
  ['/sick', 'it answered 503'],
  ['/moved', 'it answered 302, and redirects are not followed'],
  ['/garbage', 'the answer is not HTTP'],
])('sends one GET %s, to the address that the guard gave', async (path, failure) => {
  expect(await get(path)).toBe(failure);
  expect(requests).toEqual([`orders.test ${path}`]);
});

it('takes any path as a path', async () => {
  for (const path of ['//other.test/x', '/é b?c=d e']) expect(await get(path)).toBeNull();
  expect(requests).toEqual(['orders.test //other.test/x', 'orders.test /%C3%A9%20b?c=d%20e']);
});

it('gives up on a silent instance', async () => {
  expect(await get('/silent', 50)).toBe('no answer within 50 ms');
});

it('speaks TLS to a secure instance', async () => {
  const settings = { kind: 'http', path: '/', timeoutMs: 30_000 } as const;
  expect(await probe(guard, settings, { ...target, secure: true })).toBe('the TLS handshake failed');
});

it('sends nothing that the guard refuses', async () => {
  jest.spyOn(guard, 'resolve').mockRejectedValueOnce(new RefusedAddress('of the guard'));
  expect(await get('/refused')).toBe('it was not sent, because of the guard');
  expect(requests).not.toContain('orders.test /refused');
});

it('passes by TCP while the port is open, and leaves no connection behind', async () => {
  expect(await tcp()).toBeNull();
  await once(server.close(), 'close');
  expect(await tcp()).toBe('the connection was refused');
});
