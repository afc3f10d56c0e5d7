import * as fc from 'fast-check';
import { fromBase64, fromHex, hexDump, toBase64, toHex } from './hex';

test('bytes come back from hex and from Base64 as they were', async () => {
  await fc.assert(
    fc.property(fc.uint8Array({ maxLength: 100 }), (bytes) => {
      expect([...fromHex(toHex(bytes))]).toEqual([...bytes]);
      expect([...fromBase64(toBase64(bytes))]).toEqual([...bytes]);
    }),
    { seed: 1 },
  );
});

test('hex is read in any case and spacing', () => {
  expect([...fromHex(' 0A ff\r\n\t1020 ')]).toEqual([10, 255, 16, 32]);
});

test.each(['0a f', '0x0a', 'a b', 'zz'])('%s is refused', (text) => {
  expect(() => fromHex(text)).toThrow('is not hex');
});

test('a dump shows offsets, digits and what is printable', () => {
  expect(hexDump(Uint8Array.from([...Array(16).fill(65), 0, 66])).split('\n')).toEqual([
    `000000  ${'41 '.repeat(16)} ${'A'.repeat(16)}`,
    `000010  ${'00 42'.padEnd(48)} .B`,
  ]);
});
