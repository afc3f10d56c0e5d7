import type { NodeData } from '@quorate/client';
import { encodeInstance, parseInstance } from './curator';

const parse = (content: unknown) =>
  parseInstance('orders', 'a', {
    data: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
    stat: { ctime: 5, ephemeralOwner: -1n },
  } as NodeData);

const plain = { address: 'host', port: 80 };
const record = { service: 'orders', id: 'a', ...plain, secure: true, metadata: { zone: 'ä' }, registeredAt: 9 };

it('reads back what it writes', () => {
  expect(parse(encodeInstance(record))).toMatchObject({ ...record, status: 'up', sessionId: '0xffffffffffffffff' });
});

it('needs only an address and a port, with or without a byte order mark', () => {
  expect(parse(`\ufeff${JSON.stringify(plain)}`)).toMatchObject({
    ...plain,
    status: 'up',
    metadata: {},
    registeredAt: 5,
  });
});

it.each([
  [{ enabled: false }, 'draining'],
  [{ payload: { metadata: { instance_status: 'OUT_OF_SERVICE' } } }, 'draining'],
  [{ payload: { metadata: { instance_status: 'up' } } }, 'up'],
  [{ payload: { metadata: { instance_status: ' ' } } }, 'up'],
])('reads %j as %s', (fields, status) => {
  expect(parse({ ...plain, ...fields })).toMatchObject({ status });
});

it.each([
  ['10.0.0.5', 'not a JSON object'],
  [{ port: 80 }, '"address"'],
  [{ address: 'host', port: '80' }, '"port"'],
])('says what is wrong with %j', (content, problem) => {
  expect(parse(content)).toEqual({
    service: 'orders',
    id: 'a',
    path: '/services/orders/a',
    problem: expect.stringContaining(problem),
  });
});
