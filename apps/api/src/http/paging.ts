import { applyDecorators, UseInterceptors, type NestInterceptor } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { TOTAL_COUNT_HEADER, TOTAL_IS_PARTIAL_HEADER, type ListQuery } from '@quorate/contract';
import type { FastifyReply } from 'fastify';
import { map } from 'rxjs';
import { z } from 'zod';

export interface Page<Item> {
  items: Item[];
  /** The length of the whole list. */
  total: number;
  /** Counting stopped at `total`, so the list may be longer. */
  isPartial?: boolean;
}

type Sortable = string | number | null;

/** Orders text as people do: `node-2` before `node-10`, whatever the case. */
export const { compare: compareText } = new Intl.Collator('en', { numeric: true });

function compare(a: Sortable, b: Sortable): number {
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  return typeof a === 'number' && typeof b === 'number' ? a - b : compareText(String(a), String(b));
}

/** Searches, sorts and cuts a list that is held in memory. Ties go by `thenBy` and the id, so that pages neither overlap nor skip. */
export function pageOf<Field extends string, Item extends Record<Field, Sortable> & { id: string }>(
  all: readonly Item[],
  { page, perPage, sort, order, q }: ListQuery<Field>,
  searchedTexts: (item: Item) => (string | null)[],
  thenBy: Field = sort,
): Page<Item> {
  const wanted = q?.trim().toLowerCase();
  const matches = all.filter(
    (item) => !wanted || searchedTexts(item).some((text) => text?.toLowerCase().includes(wanted)),
  );
  const direction = order === 'asc' ? 1 : -1;
  const first = firstOf(
    matches,
    page * perPage,
    (a, b) =>
      direction *
      (compare(a[sort], b[sort]) || (thenBy === sort ? 0 : compare(a[thenBy], b[thenBy])) || (a.id < b.id ? -1 : 1)),
  );
  return { items: first.slice((page - 1) * perPage), total: matches.length };
}

/** The first `count` items in this order. Comparing text is costly, and most items need only one comparison here. */
export function firstOf<Item>(items: Item[], count: number, order: (a: Item, b: Item) => number): Item[] {
  let kept: Item[] = [];
  let last: Item | undefined;
  for (const item of items) {
    if (last !== undefined && order(item, last) > 0) continue;
    if (kept.push(item) < 2 * count) continue;
    kept = kept.sort(order).slice(0, count);
    last = kept[count - 1];
  }
  return kept.sort(order).slice(0, count);
}

const totalInHeader: NestInterceptor<Page<unknown>, unknown[]> = {
  intercept: (context, next) =>
    next.handle().pipe(
      map(({ items, total, isPartial }) => {
        const reply = context.switchToHttp().getResponse<FastifyReply>().header(TOTAL_COUNT_HEADER, total);
        if (isPartial) reply.header(TOTAL_IS_PARTIAL_HEADER, 'true');
        return items;
      }),
    ),
};

/** Marks a route that returns a {@link Page}, which is sent as an array with its total in a header. */
export function AnswersPage(item: z.ZodType): MethodDecorator {
  return applyDecorators(
    UseInterceptors(totalInHeader),
    ApiOkResponse({
      standardSchema: z.array(item),
      headers: { [TOTAL_COUNT_HEADER]: { description: 'The length before paging', schema: { type: 'integer' } } },
    }),
  );
}
