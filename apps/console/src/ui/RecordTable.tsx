import { styled, TableSortLabel } from '@mui/material';
import { memo, type MouseEvent, type ReactElement, type ReactNode } from 'react';
import type { SortPayload } from 'react-admin';
import { Link } from 'react-router-dom';
import { None } from './fields';

export interface Column<Row> {
  label: string;
  render: (row: Row) => ReactNode;
  /** The field by which the API sorts it. */
  sort?: keyof Row & string;
  align?: 'right';
  width?: number | string;
}

interface RecordTableProps<Row> {
  label: string;
  rows: Row[];
  /** Keep it the same array between renders, so that a live update redraws only the rows that changed. */
  columns: Column<Row>[];
  sort?: SortPayload;
  onSort?: (sort: SortPayload) => void;
}

// One style for the whole table: a styled component for each cell makes a long page several times as slow.
const Scroller = styled('div')(({ theme }) => ({
  overflowX: 'auto',
  outlineOffset: -2,
  '& table': { width: '100%', borderCollapse: 'collapse' },
  // A phone scrolls the table sideways, where wrapping would make every row tall.
  '@media (max-width: 600px)': { '& table': { minWidth: 'max-content' } },
  '& th, & td': {
    padding: '10px 12px',
    textAlign: 'left',
    '&[data-align=right]': { textAlign: 'right', whiteSpace: 'nowrap' },
  },
  '& tr > :first-of-type': { paddingLeft: 16 },
  '& tr > :last-of-type': { paddingRight: 16 },
  '& th': { color: theme.palette.text.secondary, fontSize: '0.75rem', fontWeight: 600, whiteSpace: 'nowrap' },
  '& td': { borderTop: `1px solid ${theme.palette.divider}`, maxWidth: 420, overflowWrap: 'break-word' },
  '& a[data-row-link]': { fontWeight: 500 },
  '& tr:has(a[data-row-link]):hover': { cursor: 'pointer', background: theme.palette.action.hover },
}));

/** A button in a row. Material UI's own is too heavy to draw a thousand times. */
export const RowButton = styled('button')(({ theme }) => ({
  minWidth: 28,
  height: 28,
  marginLeft: 6,
  padding: '0 8px',
  border: `1px solid ${theme.palette.divider}`,
  borderRadius: 6,
  background: theme.palette.background.paper,
  color: theme.palette.text.primary,
  font: 'inherit',
  fontSize: '0.8125rem',
  fontWeight: 500,
  whiteSpace: 'nowrap',
  cursor: 'pointer',
  '&:hover': { borderColor: theme.palette.primary.main, color: theme.palette.primary.main },
}));

/** The link that a click anywhere on its row follows. */
export function RowLink({ to, children }: { to: string; children: ReactNode }): ReactElement {
  return (
    <Link to={to} data-row-link>
      {children}
    </Link>
  );
}

function followRowLink(event: MouseEvent): void {
  const target = event.target as Element;
  if (target.closest('a, button') || !getSelection()?.isCollapsed) return;
  target.closest('tr')?.querySelector<HTMLElement>('a[data-row-link]')?.click();
}

function TableRow<Row>({ row, columns }: { row: Row; columns: Column<Row>[] }): ReactElement {
  return (
    <tr>
      {columns.map(({ label, align, render }) => (
        <td key={label} data-align={align}>
          {render(row) ?? <None />}
        </td>
      ))}
    </tr>
  );
}

const MemoizedRow = memo(TableRow) as typeof TableRow;

export function RecordTable<Row extends { id: string }>(props: RecordTableProps<Row>): ReactElement {
  const { rows, columns, sort, onSort } = props;
  const heading = ({ label, sort: field, align, width }: Column<Row>): ReactElement => {
    const order = sort?.field === field ? sort?.order : undefined;
    return (
      <th
        key={label}
        scope="col"
        data-align={align}
        style={{ width }}
        aria-sort={order && (order === 'ASC' ? 'ascending' : 'descending')}
      >
        {field && onSort ? (
          <TableSortLabel
            active={order !== undefined}
            direction={order === 'DESC' ? 'desc' : 'asc'}
            onClick={() => onSort({ field, order: order === 'ASC' ? 'DESC' : 'ASC' })}
            sx={{ flexDirection: align && 'row-reverse' }}
          >
            {label}
          </TableSortLabel>
        ) : (
          label
        )}
      </th>
    );
  };
  return (
    <Scroller tabIndex={0}>
      <table aria-label={props.label}>
        <thead>
          <tr>{columns.map(heading)}</tr>
        </thead>
        <tbody onClick={followRowLink}>
          {rows.map((row) => (
            <MemoizedRow key={row.id} row={row} columns={columns} />
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
