import SearchOff from '@mui/icons-material/SearchOff';
import { Button, Card, MenuItem, Select, TablePagination } from '@mui/material';
import { useEffect, useEffectEvent, useState, type ReactElement, type ReactNode } from 'react';
import { ListContextProvider, useListContext, useListController, type SortPayload } from 'react-admin';
import type { ListScope, Rows } from '../api/data-provider';
import type { RowPage } from '../api/http';
import { POLL_MS } from '../api/queries';
import { shareRows } from '../live/share-rows';
import { Choice } from './Choice';
import { formatNumber } from './format';
import { CardBar } from './Page';
import { RecordTable, type Column } from './RecordTable';
import { SearchField } from './SearchField';
import { EmptyState, Loaded } from './states';

type Filters = Record<string, string | undefined>;

interface ResourceListProps<Resource extends keyof Rows> extends ListScope {
  resource: Resource;
  /** What it lists, such as "instances". */
  noun: string;
  columns: Column<Rows[Resource]>[];
  sort: SortPayload & { field: keyof Rows[Resource] };
  /** Always in force, and not in the address. */
  fixedFilter?: Filters;
  filters?: ReactNode;
  /** Stands above the list, and may use its filters. */
  header?: ReactNode;
  /** Shown when there is nothing, even without a filter. */
  empty: ReactNode;
  polled?: boolean;
  /** Lists nothing until something is searched for. */
  searchFirst?: boolean;
}

const PAGE_SIZES = [25, 50, 100, 500];
const TYPING_PAUSE_MS = 120;

/** A list that the API pages, sorts and filters. Its settings are in the address, so that a view can be shared. */
export function ResourceList<Resource extends keyof Rows>(props: ResourceListProps<Resource>): ReactElement {
  // Without the key, one parent's rows would stand in for the next one's while they load.
  return <ListOfParent key={props.parent} {...props} />;
}

function ListOfParent<Resource extends keyof Rows>(props: ResourceListProps<Resource>): ReactElement {
  const { resource, parent, noun, polled } = props;
  const list = useListController<Rows[Resource]>({
    resource,
    sort: props.sort,
    filter: props.fixedFilter,
    perPage: 50,
    storeKey: false,
    // The layout has checked the login, and the card shows an error in place of a notification.
    disableAuthentication: true,
    queryOptions: {
      meta: { parent },
      onError: () => undefined,
      structuralSharing: shareRows,
      ...(polled && { refetchInterval: POLL_MS }),
    },
  });
  const total = list.total ?? 0;
  const isPartial = (list.meta as RowPage<unknown>['meta'])?.isPartial;
  const isFiltered = Object.keys(list.filterValues as Filters).length > 0;
  const noMatch = (
    <EmptyState
      icon={<SearchOff />}
      title={`No ${noun} match`}
      action={<Button onClick={() => list.setFilters({})}>Clear the filters</Button>}
    />
  );
  return (
    <ListContextProvider value={list}>
      {props.header}
      <Card sx={{ minWidth: 0 }}>
        {(props.searchFirst || isFiltered || total > 0 || list.isPlaceholderData) && (
          <CardBar>
            <ListSearch label={`Search ${noun}`} />
            {props.filters}
          </CardBar>
        )}
        <Loaded query={list}>
          {(rows) => {
            if (rows.length === 0)
              return isFiltered || (list.isPlaceholderData && !props.searchFirst) ? noMatch : props.empty;
            return (
              <RecordTable label={noun} rows={rows} columns={props.columns} sort={list.sort} onSort={list.setSort} />
            );
          }}
        </Loaded>
        {total > PAGE_SIZES[0] && (
          <TablePagination
            component="div"
            count={total}
            page={Math.min(list.page, Math.ceil(total / list.perPage)) - 1}
            rowsPerPage={list.perPage}
            rowsPerPageOptions={PAGE_SIZES}
            onPageChange={(_, page) => list.setPage(page + 1)}
            onRowsPerPageChange={(event) => list.setPerPage(Number(event.target.value))}
            labelDisplayedRows={({ from, to }) =>
              `${formatNumber(from)}–${formatNumber(to)} of ${isPartial ? 'at least ' : ''}${formatNumber(total)}`
            }
            showFirstButton
            showLastButton={!isPartial}
            sx={{ borderTop: 1, borderColor: 'divider' }}
          />
        )}
      </Card>
    </ListContextProvider>
  );
}

/** An empty value takes a filter away. */
export function useListFilters(): [filters: Filters, change: (changed: Filters) => void] {
  const list = useListContext();
  const filters = list.filterValues as Filters;
  return [filters, (changed) => list.setFilters({ ...filters, ...changed })];
}

export function useListFilter(name: string): [value: string, set: (value: string) => void] {
  const [filters, change] = useListFilters();
  return [filters[name] ?? '', (value) => change({ [name]: value })];
}

/** A filter that is typed, and applied at each pause. */
export function useTypedFilter(name: string): [text: string, type: (text: string) => void] {
  const [applied, setApplied] = useListFilter(name);
  // What was typed stands, unless the search changes by other means, such as the Back button.
  const [typed, setTyped] = useState<string>();
  const [sent, setSent] = useState<string>();
  const [shown, setShown] = useState(applied);
  if (applied !== shown) {
    setShown(applied);
    if (applied !== sent) setTyped(undefined);
    setSent(undefined);
  }
  const apply = useEffectEvent((text: string) => {
    if (text === applied) return;
    setSent(text);
    setApplied(text);
  });
  useEffect(() => {
    if (typed === undefined) return undefined;
    const timer = setTimeout(() => apply(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return [typed ?? applied, setTyped];
}

function ListSearch({ label }: { label: string }): ReactElement {
  const [text, type] = useTypedFilter('q');
  return <SearchField label={label} value={text} onChange={type} />;
}

/** A filter with a few values, of which one or none is chosen. */
export function ChoiceFilter({ name, choices }: { name: string; choices: Record<string, ReactNode> }): ReactElement {
  const [value, setValue] = useListFilter(name);
  return <Choice label={`Filter by ${name}`} value={value} choices={{ '': 'All', ...choices }} onChange={setValue} />;
}

/** A filter with too many values to show side by side. */
export function MenuFilter({
  name,
  choices,
}: {
  name: string;
  choices: Record<string, { label: string }>;
}): ReactElement {
  const [value, setValue] = useListFilter(name);
  return (
    <Select
      size="small"
      displayEmpty
      value={value}
      onChange={(event) => setValue(event.target.value)}
      inputProps={{ 'aria-label': `Filter by ${name}` }}
      sx={{ minWidth: 160 }}
    >
      <MenuItem value="">Any {name}</MenuItem>
      {Object.entries(choices).map(([choice, { label }]) => (
        <MenuItem key={choice} value={choice}>
          {label}
        </MenuItem>
      ))}
    </Select>
  );
}
