import { Box, Typography, useTheme } from '@mui/material';
import { BarChart } from '@mui/x-charts/BarChart';
import type { Chart, ChartBucket } from '@quorate/contract';
import type { ReactElement } from 'react';
import { statuses, statusLooks } from '../services/status';
import { Detail, Dot } from '../ui/fields';
import { countOf, formatNumber, formatSpan } from '../ui/format';

export interface TimelineChartProps {
  chart: Chart;
  /** Whether to draw the instances by status, above the events. */
  withInstances?: boolean;
  onPick: (span: { since: string; until: string }) => void;
}

interface Series {
  label: string;
  color: string;
  of: (bucket: ChartBucket) => number;
}

interface BarsProps extends Omit<TimelineChartProps, 'withInstances'> {
  title: string;
  series: Series[];
  /** What the legend says of a series, from its values. */
  summarise: (values: number[]) => number;
  height: number;
}

const TICKS = 6;
const HOUR_MS = 3_600_000;
const times = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const days = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });

function Bars({ chart: { buckets, bucketMs }, title, series, summarise, height, onPick }: BarsProps): ReactElement {
  const { palette } = useTheme();
  const endOf = (start: string): string => new Date(Date.parse(start) + bucketMs).toISOString();
  const drawn = series.map(({ label, color, of }) => ({ label, color, data: buckets.map(of) }));
  const tallest = Math.max(...buckets.map((bucket) => series.reduce((sum, { of }) => sum + of(bucket), 0)));
  const tickMs = bucketMs * Math.ceil(buckets.length / TICKS);
  const tickLabelStyle = { fontSize: 11, fill: palette.text.secondary };
  return (
    <Box component="figure" aria-label={title} sx={{ m: 0, pt: 1.5 }}>
      <Box
        component="figcaption"
        sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: '4px 16px', px: 2 }}
      >
        <Typography sx={{ flex: 1, fontWeight: 500, whiteSpace: 'nowrap' }}>{title}</Typography>
        {drawn.map(({ label, color, data }) => (
          <Detail key={label} sx={{ display: 'flex', alignItems: 'center', gap: 0.75 }}>
            <Dot color={color} />
            {label} {formatNumber(summarise(data))}
          </Detail>
        ))}
      </Box>
      <BarChart
        height={height}
        margin={{ top: 12, right: 16, bottom: 4, left: 0 }}
        series={drawn.map((one) => ({ ...one, stack: 'all', minBarSize: 2 }))}
        xAxis={[
          {
            data: buckets.map(({ start }) => start),
            categoryGapRatio: 0.2,
            tickInterval: (start: string) => Date.parse(start) % tickMs === 0,
            valueFormatter: (start: string, { location }: { location: string }) =>
              location === 'tooltip'
                ? formatSpan(start, endOf(start))
                : (bucketMs < HOUR_MS ? times : days).format(new Date(start)),
            tickLabelMinGap: 16,
            tickLabelStyle,
            disableLine: true,
            disableTicks: true,
          },
        ]}
        yAxis={[
          {
            width: 52,
            min: 0,
            max: tallest === 0 ? 1 : undefined,
            tickNumber: Math.max(1, Math.min(3, tallest)),
            tickMinStep: 1,
            valueFormatter: (value: number) => compact.format(value),
            tickLabelStyle,
            disableLine: true,
            disableTicks: true,
          },
        ]}
        grid={{ horizontal: true }}
        onAxisClick={(_, picked) => {
          const since = picked && buckets[picked.dataIndex].start;
          if (since) onPick({ since, until: endOf(since) });
        }}
        hideLegend
        skipAnimation
        sx={{ cursor: 'pointer' }}
      />
    </Box>
  );
}

export function TimelineChart({ withInstances, ...props }: TimelineChartProps): ReactElement {
  const { palette } = useTheme();
  const instances = statuses.map<Series>((status) => ({
    label: statusLooks[status].label,
    color: palette[statusLooks[status].tone].light,
    of: (bucket) => bucket.instances[status],
  }));
  const events: Series[] = [
    { label: 'Failures', color: palette.error.light, of: ({ failures }) => failures },
    { label: 'Joins', color: palette.primary.main, of: ({ joined }) => joined },
    {
      label: 'Other',
      color: palette.text.disabled,
      of: ({ left, changed, failures }) => Math.max(0, left + changed - failures),
    },
  ];
  return (
    <>
      {withInstances && (
        <Bars {...props} title="Instances" series={instances} summarise={(values) => values.at(-1) ?? 0} height={160} />
      )}
      <Bars
        {...props}
        title="Events"
        series={events}
        summarise={(values) => values.reduce((sum, value) => sum + value, 0)}
        height={withInstances ? 120 : 185}
      />
      <Detail sx={{ px: 2, pb: 1.5 }}>
        Click a bar for its events. They are kept for {countOf(props.chart.retentionDays, 'day')}.
      </Detail>
    </>
  );
}
