import { z } from 'zod';

export const API_ROOT = '/api/v1';

/** The header that gives a list's length before paging. */
export const TOTAL_COUNT_HEADER = 'x-total-count';

/** Set to `true` where counting stopped early, so that the list is at least as long as its total says. */
export const TOTAL_IS_PARTIAL_HEADER = 'x-total-is-partial';

export const MAX_PER_PAGE = 10_000;

/** A moment, in ISO 8601. */
export const Timestamp = z.iso.datetime();

/** A moment as a caller gives it, in any time zone. */
export const Moment = z.iso.datetime({ offset: true, error: 'must be a time such as 2026-01-31T09:00:00Z' });

/** Text that UTF-8 can hold. JSON can also spell half of a surrogate pair, which would be stored as U+FFFD. */
export const Text = z
  .string({ error: ({ input }) => (input === undefined ? 'is required' : 'must be text, in quotes') })
  .refine((text) => !/\p{Surrogate}/u.test(text), 'holds half of a surrogate pair, which is not valid Unicode');

/** One line of text, such as a name or a search. */
export const Line = Text.max(1000).refine((text) => !text.includes('\0'), 'must not hold the character U+0000');

export type SortOrder = 'asc' | 'desc';

export interface ListQuery<Field extends string = string> {
  page: number;
  perPage: number;
  sort: Field;
  order: SortOrder;
  q?: string;
}

/** The parameters that every list takes. The first of `sortFields` is the default. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod infers it from the shape
export function listQuery<const Fields extends readonly [string, ...string[]]>(
  sortFields: Fields,
  defaultOrder: SortOrder = 'asc',
) {
  return z.strictObject({
    page: z.coerce.number().int().min(1).max(1e9).default(1),
    perPage: z.coerce.number().int().min(1).max(MAX_PER_PAGE).default(100),
    sort: z.enum(sortFields).prefault(sortFields[0] as never),
    order: z.enum(['asc', 'desc']).default(defaultOrder),
    q: Line.optional().describe('Keeps the records that contain this text, in any case'),
  });
}
