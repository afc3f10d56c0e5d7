import { Box } from '@mui/material';
import type { ChartQuery } from '@quorate/contract';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { reads } from '../api/queries';
import { lazyPart } from '../ui/lazy';
import { Loaded } from '../ui/states';
import type { TimelineChartProps } from './TimelineChart';

const TimelineChart = lazyPart('chart', async () => (await import('./TimelineChart')).TimelineChart);

export function LiveChart({
  query,
  ...props
}: { query: ChartQuery } & Omit<TimelineChartProps, 'chart'>): ReactElement {
  const chart = useQuery({ ...reads.chart(query), placeholderData: keepPreviousData });
  return (
    // The room is kept while it loads, so that what is below does not jump.
    <Box sx={{ minHeight: props.withInstances ? 380 : 250 }}>
      <Loaded query={chart}>{(data) => <TimelineChart chart={data} {...props} />}</Loaded>
    </Box>
  );
}
