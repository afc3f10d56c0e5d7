import { replaceEqualDeep } from '@tanstack/react-query';

interface RowPage {
  data: { id: string }[];
  total: number;
}

/**
 * Keeps the object of each row that has not changed, so that it is not drawn again. The library's own sharing goes
 * by position, so a single new row would make all those after it look changed.
 */
export function shareRows(previous: unknown, next: unknown): RowPage {
  const [before, page] = [previous as RowPage | undefined, next as RowPage];
  const known = new Map(before?.data.map((row) => [row.id, row]));
  const data = page.data.map((row) => replaceEqualDeep(known.get(row.id), row));
  // The library calls this at each render while a page loads. A new object each time would make it render for ever.
  const isSame =
    before?.total === page.total &&
    before.data.length === data.length &&
    data.every((row, index) => row === before.data[index]);
  return isSame ? before : { ...page, data };
}
