import { Box, useTheme } from '@mui/material';
import { LineChart } from '@mui/x-charts/LineChart';
import type { EnsembleSample, MemberSample } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Cluster, Detail, Dot } from '../ui/fields';
import { formatInstant } from '../ui/format';
import { EmptyState } from '../ui/states';

export interface SeriesChartProps {
  samples: EnsembleSample[];
  figure: Exclude<keyof MemberSample, 'id'>;
  /** Whether its values are counts, which have no fractions. */
  whole?: boolean;
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 3 });
const show = (value?: number | null): string => (typeof value === 'number' ? compact.format(value) : '–');

/** One line for each member. */
export function SeriesChart({ samples, figure, whole }: SeriesChartProps): ReactElement {
  const { palette } = useTheme();
  const colors = [
    palette.primary.main,
    palette.success.light,
    palette.warning.light,
    palette.info.light,
    palette.error.light,
  ];
  const ids = [...new Set(samples.flatMap(({ members }) => members.map(({ id }) => id)))];
  const lines = ids.map((id, index) => ({
    label: `Member ${id}`,
    color: colors[index % colors.length],
    data: samples.map(({ members }) => members.find((member) => member.id === id)?.[figure] ?? null),
  }));
  if (figure === 'requestsPerSecond') {
    lines.push({ label: 'Writes', color: palette.text.secondary, data: samples.map((one) => one.writesPerSecond) });
  }
  const values = lines.flatMap(({ data }) => data).filter((value) => value !== null);
  if (values.length === 0) return <EmptyState title="No figures yet" />;
  const axis = {
    tickLabelStyle: { fontSize: 11, fill: palette.text.secondary },
    disableLine: true,
    disableTicks: true,
  };
  return (
    <Box component="figure" sx={{ m: 0, pt: 1.5 }}>
      <figcaption>
        <Cluster sx={{ px: 2, columnGap: 2 }}>
          {lines.map(({ label, color, data }) => (
            <Detail key={label} sx={{ display: 'flex', alignItems: 'center', gap: 0.75 }}>
              <Dot color={color} />
              {label}: {show(data.at(-1))}
            </Detail>
          ))}
        </Cluster>
      </figcaption>
      <LineChart
        height={170}
        margin={{ top: 12, right: 28, bottom: 4, left: 0 }}
        series={lines.map((line) => ({ ...line, showMark: false, curve: 'linear', valueFormatter: show }))}
        xAxis={[
          {
            ...axis,
            scaleType: 'time',
            data: samples.map(({ time }) => new Date(time)),
            domainLimit: 'strict',
            tickNumber: 4,
            valueFormatter: (time: Date, { location }: { location: string }) =>
              location === 'tooltip' ? formatInstant(time.getTime()) : clock.format(time),
          },
        ]}
        yAxis={[
          {
            ...axis,
            width: 52,
            min: 0,
            max: values.every((value) => value === 0) ? 1 : undefined,
            tickNumber: 3,
            tickMinStep: whole ? 1 : undefined,
            valueFormatter: show,
          },
        ]}
        grid={{ horizontal: true }}
        hideLegend
        skipAnimation
      />
    </Box>
  );
}
