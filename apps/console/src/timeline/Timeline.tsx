import type { ReactElement } from 'react';
import { useStore } from 'react-admin';
import { Choice } from '../ui/Choice';
import { Page, Panel } from '../ui/Page';
import { useListFilters } from '../ui/ResourceList';
import { EventList } from './EventList';
import { LiveChart } from './LiveChart';

/** Each divides into bars of a round length. */
const ranges = [
  { label: '30 min', minutes: 30, buckets: 60 },
  { label: '1 hour', minutes: 60, buckets: 60 },
  { label: '6 hours', minutes: 360, buckets: 72 },
  { label: '1 day', minutes: 1440, buckets: 48 },
  { label: '1 week', minutes: 10_080, buckets: 42 },
];

function ChartPanel({ service }: { service?: string }): ReactElement {
  const [chosen, choose] = useStore('timeline.minutes', 60);
  const { minutes, buckets } = ranges.find((range) => range.minutes === chosen) ?? ranges[1];
  const [, setFilters] = useListFilters();
  const choice = (
    <Choice
      label="How far back"
      value={`${minutes}`}
      choices={Object.fromEntries(ranges.map((range) => [range.minutes, range.label]))}
      onChange={(value) => choose(Number(value))}
    />
  );
  return (
    <Panel title="History" action={choice}>
      <LiveChart query={{ service, minutes, buckets }} withInstances onPick={setFilters} />
    </Panel>
  );
}

/** Of one service, or of all. */
export function Timeline({ service }: { service?: string }): ReactElement {
  return <EventList service={service} header={<ChartPanel service={service} />} />;
}

export function TimelinePage(): ReactElement {
  return (
    <Page title="Timeline" subtitle="Each join, departure and change of status in every service, with its cause.">
      <Timeline />
    </Page>
  );
}
