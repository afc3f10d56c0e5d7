import { copyBytes, memoryOf, Writer } from './index';

test.each([
  ['a signalling NaN', '010000000000f07f'],
  ['a quiet NaN with a payload', '123456789abcf8ff'],
  ['a negative zero', '0000000000000080'],
  ['a subnormal number', '0100000000000000'],
])('a copy of any length keeps every bit of bytes that read as %s', (_, hex) => {
  const changed: string[] = [];
  for (let place = 0; place < 40; place++) {
    const source = Buffer.from(Array.from({ length: 301 }, (_byte, at) => at));
    source.write(hex, place, 'hex');
    for (let length = 0; length <= 300; length++) {
      const target = Buffer.alloc(310);
      copyBytes(memoryOf(source), 1, memoryOf(target), 3, length);
      const expected = Buffer.concat([Buffer.alloc(3), source.subarray(1, 1 + length)], 310);
      if (!target.equals(expected)) changed.push(`${length} bytes, with the pattern at ${place}`);
    }
  }
  expect(changed).toEqual([]);
});

test('a recycled writer keeps its memory between bursts, and frees it once they have stopped', () => {
  const out = new Writer();
  const use = (bytes: number, times: number) => {
    for (let done = 0; done < times; done++) out.raw(Buffer.alloc(bytes)).recycle(1000);
    return out.memory;
  };
  const grown = use(5000, 1);
  for (let burst = 0; burst < 10; burst++) {
    use(10, 10);
    expect(use(5000, 1)).toBe(grown);
  }
  expect(use(10, 100).bytes.length).toBeLessThanOrEqual(1000);
  expect(out.length).toBe(0);
});
