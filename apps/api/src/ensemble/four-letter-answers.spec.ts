import { parseCons, parseSrvr } from './four-letter-answers';

it.each([
  ['Zxid: 0x30000002a\nMode: leader\nNode count: 5\n', { role: 'leader', epoch: 3, zxid: '0x30000002a' }],
  ['This ZooKeeper instance is not currently serving requests\n', { role: 'looking', epoch: null }],
  [null, { role: 'unreachable', zxid: null }],
])('reads the srvr answer %j', (answer, member) => expect(parseSrvr('zk:2181', answer)).toMatchObject(member));

it('reads sessions from cons, over IPv6 too, and skips connections that have none', () => {
  const answer = [
    ' /[0:0:0:0:0:0:0:1]:5000[1](queued=0,recved=1,sent=1,sid=0x1a,lop=PING,est=1000,to=30000,lcxid=0x0)',
    ' /127.0.0.1:5001[0](queued=0,recved=1,sent=0)',
    '',
  ].join('\n');
  expect(parseCons('zk:2181', answer, null)).toMatchObject([
    { id: '0x1a', clientAddress: '[0:0:0:0:0:0:0:1]:5000', timeoutMs: 30_000, ephemeralCount: null },
  ]);
});
