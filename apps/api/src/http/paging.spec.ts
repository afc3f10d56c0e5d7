import * as fc from 'fast-check';
import { pageOf } from './paging';

it('gives pages that, joined, are the whole list in order', async () => {
  const ranks = fc.array(fc.option(fc.integer({ min: 0, max: 9 })), { maxLength: 80, size: 'max' });
  await fc.assert(
    fc.property(ranks, fc.integer({ min: 1, max: 12 }), fc.constantFrom('asc', 'desc'), (values, perPage, order) => {
      const items = values.map((rank, index) => ({ id: String(100 + index), rank }));
      const sorted = items.toSorted((a, b) => (a.rank ?? -1) - (b.rank ?? -1));
      const pages = Array.from({ length: Math.ceil(items.length / perPage) + 1 }, (_, index) =>
        pageOf(items, { page: index + 1, perPage, sort: 'rank', order }, () => []),
      );
      expect(pages.flatMap((page) => page.items)).toEqual(order === 'asc' ? sorted : sorted.toReversed());
      expect(pages[0].total).toBe(items.length);
    }),
    { seed: 1 },
  );
});
