import type { NodeData } from '@quorate/client';
import { encodeInstance, parseInstance } from './curator';
import { parseDubboProvider } from './dubbo';
import type { Instance } from './instances';
import { isWithheld, keepingRewrite, rewritten } from './rewrite';
import { judge } from './status';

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

it.each([
  [{ '@class': 'org.springframework.cloud.zookeeper.discovery.ZookeeperInstance' }, 'spring', 1],
  [{ '@class': 'org.apache.dubbo.registry.zookeeper.ZookeeperInstance' }, 'dubbo3', 100],
  [{ '@class': 'com.acme.Details', metadata: { weight: '2.5' } }, 'curator', 2.5],
  [{ metadata: { weight: 'heavy' } }, 'curator', 1],
  [null, 'curator', 1],
])('reads the payload %j as %s, of weight %d', (payload, flavour, weight) => {
  expect(parse({ ...plain, payload })).toMatchObject({ flavour, weight });
});

describe('Dubbo 2', () => {
  const provider = (url: string) =>
    parseDubboProvider('com.acme.Orders', new URLSearchParams({ url }).toString().slice(4), {
      stat: { ctime: 5, ephemeralOwner: 1n },
    } as NodeData);

  it('reads the URL in the name, and keeps its credentials to itself', () => {
    expect(provider('dubbo://ann:pw@host_1:20880/com.acme.Orders?owner=Zoë K&rule=a=b+c&timestamp=9')).toMatchObject({
      id: expect.stringMatching(/^host_1:20880-\w{8}$/),
      address: 'host_1',
      port: 20880,
      metadata: { protocol: 'dubbo', owner: 'Zoë K', rule: 'a=b+c' },
      registeredAt: 9,
      status: 'up',
    });
  });

  it('tells two versions on one port apart', () => {
    expect(provider('dubbo://host:1/a?version=1').id).not.toBe(provider('dubbo://host:1/a?version=2').id);
  });

  it.each([
    ['tri://[fe80::1%2]:50051/a', { address: 'fe80::1%2', port: 50051 }],
    ['dubbo://host:1/a?disabled=true', { status: 'draining' }],
    ['dubbo://host:1/a?enabled=false', { status: 'draining' }],
    ['dubbo://host/a', { problem: expect.stringContaining('no port') }],
    ['junk', { problem: expect.stringContaining('not an encoded URL') }],
  ])('reads %s', (url, expected) => expect(provider(url)).toMatchObject(expected));
});

describe('the status', () => {
  const override = { drained: true, weight: 3, reason: 'bad disk', by: 'ann', at: 1 };
  const failedCheck = { ...plain, reason: 'HTTP 500', at: 1 };

  it.each([
    [{}, ['up', null, null]],
    [{ override: { ...override, drained: false } }, ['up', null, null]],
    [{ failedCheck }, ['unhealthy', 'check', 'HTTP 500']],
    [{ failedCheck: { ...failedCheck, port: 81 } }, ['up', null, null]],
    [{ failedCheck, suspicion: 'socket-lost' }, ['suspect', 'socket-lost', 'Its connection was closed']],
    [{ failedCheck, suspicion: 'silent', override }, ['draining', 'operator', 'bad disk']],
  ] as const)('under %j is %j', (verdicts, expected) => {
    const { status, cause, reason } = judge(parse(plain) as Instance, verdicts);
    expect([status, cause, reason]).toEqual(expected);
  });
});

describe('the rewrite', () => {
  const rewrite = (text: string, withheld: boolean) => rewritten(Buffer.from(text), withheld);
  const spring = encodeInstance(record);
  const withStatus = (instance_status: string) => encodeInstance({ ...record, metadata: { instance_status } });

  it.each([
    spring,
    withStatus('OUT_OF_SERVICE'),
    '{"address":"host","port":80,"payload":null}',
    '{"address":"host","port":80,"enabled":false,"payload":{"metadata":{}}}',
    '{"address":"host","port":80,"enabled":true,"payload":{"@class":"Details","long":9007199254740993,"ratio":1.0}}',
  ])('of %s is made once, hides nothing from us, and is undone to the letter', (own) => {
    const withheld = rewrite(own, true);
    expect(JSON.parse(withheld).enabled).toBe(false);
    expect(parse(withheld)).toEqual(parse(own));
    expect([rewrite(withheld, true), rewrite(own, false), rewrite(withheld, false)]).toEqual([null, null, own]);
  });

  it('takes the instance out for Spring Cloud too', () => {
    expect(JSON.parse(rewrite(spring, true)).payload.metadata).toEqual({
      zone: 'ä',
      instance_status: 'OUT_OF_SERVICE',
    });
  });

  it('leaves a status that someone else has set since', () => {
    const edited = rewrite(spring, true).replace('"OUT_OF_SERVICE"', '"DOWN"');
    expect(JSON.parse(rewrite(edited, false)).payload.metadata.instance_status).toBe('DOWN');
  });

  it("outlives the owner's update, whose own OUT_OF_SERVICE outlives it", () => {
    const updated = keepingRewrite(withStatus('OUT_OF_SERVICE'), Buffer.from(rewrite(spring, true)));
    expect(isWithheld(Buffer.from(updated))).toBe(true);
    expect(rewrite(updated, false)).toBe(withStatus('OUT_OF_SERVICE'));
  });

  it('refuses data that it would damage', () => {
    expect(() => rewritten(Buffer.from('{"address":"caf\xe9"}', 'latin1'), true)).toThrow('utf-8');
  });
});
