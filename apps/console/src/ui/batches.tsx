import { Button } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { countOf } from './format';
import { RecordTable, type Column } from './RecordTable';

/** Shows a first batch of a long list, and more on request. */
export function useBatches<Item>(items: Item[], size: number, noun: string): [shown: Item[], more: ReactNode] {
  const [count, setCount] = useState(size);
  const more = items.length > count && (
    <Button fullWidth onClick={() => setCount(count * 4)}>
      Show more: {countOf(items.length - count, noun)} to go
    </Button>
  );
  return [items.slice(0, count), more];
}

interface LongTableProps<Row> {
  label: string;
  noun: string;
  rows: Row[];
  columns: Column<Row>[];
  batch?: number;
}

/** For rows that came in one answer. */
export function LongTable<Row extends { id: string }>({ noun, batch, ...table }: LongTableProps<Row>): ReactElement {
  const [shown, more] = useBatches(table.rows, batch ?? 100, noun);
  return (
    <>
      <RecordTable {...table} rows={shown} />
      {more}
    </>
  );
}
