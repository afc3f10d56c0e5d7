import { jsonLine, safeLine, safeText, table } from './terminal';
import { parseAcl } from './znodes/notation';

const HOSTILE = 'a\x1b]0;title\x07\r\x9b2J\u202e\x7f';

test('text keeps its lines and letters, and loses its hold on the terminal', () => {
  expect(safeText(Buffer.from('é\t名\n'))).toBe('é\t名\n');
  expect(safeText(Buffer.from(HOSTILE))).toBe('a\\u001b]0;title\\u0007\\u000d\\u009b2J\\u202e\\u007f');
  expect(safeText(Buffer.from([0x61, 0x9b, 0x0a, 0xff]))).toBe('a\\x9b\\x0a\\xff');
  expect(safeLine('one\ntwo')).toBe('one\\u000atwo');
  expect(
    table([
      ['a\x1b', 1],
      ['b', 22],
    ]),
  ).toEqual(['a\\u001b  1', 'b        22']);
});

test('one very long cell does not widen the other rows', () => {
  expect(
    table([
      ['a', 1],
      ['x'.repeat(1000), 2],
    ]),
  ).toEqual(['a  1', `${'x'.repeat(1000)}  2`]);
});

test('JSON is as safe, and parses to the same text', () => {
  expect(jsonLine(HOSTILE)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(jsonLine(HOSTILE))).toBe(HOSTILE);
});

test('the ids of an ACL may hold colons and commas', () => {
  expect(parseAcl(['x509:CN=app,O=Example:rw, ip:::1:r', 'world:anyone:'])).toEqual([
    { scheme: 'x509', id: 'CN=app,O=Example', perms: 3 },
    { scheme: 'ip', id: '::1', perms: 1 },
    { scheme: 'world', id: 'anyone', perms: 0 },
  ]);
  expect(() => parseAcl(['world:anyone:rx'])).toThrow('scheme:id:cdrwa');
});
