import { Box } from '@mui/material';
import type { ChartQuery } from '@quorate/contract';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { lazy, Suspense, type ReactElement } from 'react';
import { reads } from '../api/queries';
import { EmptyState, Loaded, Loading } from '../ui/states';
import type { TimelineChartProps } from './TimelineChart';

function Unloadable(): ReactElement {
  return <EmptyState title="The chart could not be loaded">Reload the page to try again.</EmptyState>;
}

// The chart library is large, and the rest of a page must not wait for it or fail with it.
const TimelineChart = lazy(() =>
  import('./TimelineChart').then(
    (module) => ({ default: module.TimelineChart }),
    () => ({ default: Unloadable }),
  ),
);

export function LiveChart({
  query,
  ...props
}: { query: ChartQuery } & Omit<TimelineChartProps, 'chart'>): ReactElement {
  const chart = useQuery({ ...reads.chart(query), placeholderData: keepPreviousData });
  return (
    // The room is kept while it loads, so that what is below does not jump.
    <Box sx={{ minHeight: props.withInstances ? 380 : 250 }}>
      <Suspense fallback={<Loading />}>
        <Loaded query={chart}>{(data) => <TimelineChart chart={data} {...props} />}</Loaded>
      </Suspense>
    </Box>
  );
}
