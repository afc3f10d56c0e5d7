import { copyBytes, memoryOf, Span, Writer } from './index';

const counting = () => Buffer.from(Array.from({ length: 301 }, (_, at) => at));

test('a copy of any length moves those bytes and no others', () => {
  const source = counting();
  for (let length = 0; length <= 300; length++) {
    const target = Buffer.alloc(310);
    copyBytes(memoryOf(source), 1, memoryOf(target), 3, length);
    expect(target).toEqual(Buffer.concat([Buffer.alloc(3), source.subarray(1, 1 + length)], 310));
  }
});

test('a copy towards the start of the same memory may overlap its source', () => {
  for (let length = 0; length <= 298; length++) {
    const bytes = counting();
    copyBytes(memoryOf(bytes), 3, memoryOf(bytes), 0, length);
    expect(bytes).toEqual(counting().copyWithin(0, 3, 3 + length));
  }
});

test('spans of any length differ by any byte inside them, and by none outside', () => {
  for (let length = 0; length < 40; length++) {
    const span = new Span().set(memoryOf(counting()), 1, length);
    const places = Array.from({ length: 42 }, (_, at) => at);
    const noticed = places.filter((at) => !span.matches(memoryOf(counting().fill(0xff, at, at + 1)), 1));
    expect(noticed).toEqual(places.slice(1, 1 + length));
  }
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
