import ErrorOutlineOutlined from '@mui/icons-material/ErrorOutlineOutlined';
import LockOutlined from '@mui/icons-material/LockOutlined';
import { Alert, Box, Button, Skeleton, Stack, Typography } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { hasCode } from '../api/http';
import { useIsCutOff } from '../live/link-context';

interface EmptyStateProps {
  icon?: ReactNode;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon, title, children, action }: EmptyStateProps): ReactElement {
  return (
    <Stack spacing={1} useFlexGap sx={{ alignItems: 'center', px: 3, py: 5, overflowWrap: 'anywhere' }}>
      {icon && (
        <Box sx={{ display: 'flex', p: 1.25, borderRadius: '50%', bgcolor: 'action.hover', color: 'text.secondary' }}>
          {icon}
        </Box>
      )}
      <Typography sx={{ fontWeight: 600, fontSize: '1rem', textAlign: 'center' }}>{title}</Typography>
      {children && (
        <Typography sx={{ color: 'text.secondary', maxWidth: 520, textAlign: 'center' }}>{children}</Typography>
      )}
      {action && <Box sx={{ mt: 1, maxWidth: '100%' }}>{action}</Box>}
    </Stack>
  );
}

export function Loading(): ReactElement {
  return (
    <Box role="progressbar" aria-label="Loading" sx={{ px: 2, py: 1.5 }}>
      {[92, 70, 82, 56].map((width) => (
        <Skeleton key={width} width={`${width}%`} height={36} />
      ))}
    </Box>
  );
}

interface QueryState<Data> {
  data?: Data;
  error?: Error | null;
  isFetched?: boolean;
  refetch(): unknown;
}

/** A query without data forgets its error during each retry, which would make the page flicker. */
export function useSteadyError({ data, error, isFetched }: QueryState<unknown>): Error | undefined {
  const [last, setLast] = useState<Error>();
  const steady = error ?? (data === undefined && isFetched !== false ? last : undefined);
  if (steady !== last) setLast(steady);
  return steady;
}

interface LoadedProps<Data> {
  query: QueryState<Data>;
  /** The heading above an error. */
  failure?: string;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or why there is none. Data that could not be refreshed stays, marked as such. */
export function Loaded<Data>({
  query,
  failure = 'This could not be loaded',
  children,
}: LoadedProps<Data>): ReactElement {
  const { data } = query;
  const error = useSteadyError(query);
  const isCutOff = useIsCutOff();
  const retry = (
    <Button color="inherit" variant="outlined" size="small" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  if (data === undefined && !error) return <Loading />;
  if (hasCode(error, 'forbidden')) {
    return (
      <div role="alert">
        <EmptyState icon={<LockOutlined />} title="Your roles do not allow this">
          {error?.message}
        </EmptyState>
      </div>
    );
  }
  const missing = hasCode(error, 'not-found');
  if (data === undefined || missing) {
    return (
      <div role="alert">
        <EmptyState
          icon={<ErrorOutlineOutlined color={missing ? undefined : 'error'} />}
          title={missing ? 'Not found' : failure}
          action={retry}
        >
          {error?.message}
        </EmptyState>
      </div>
    );
  }
  return (
    <>
      {error && !isCutOff && (
        <Alert severity="warning" action={retry}>
          This may be out of date. {error.message}
        </Alert>
      )}
      {children(data)}
    </>
  );
}
