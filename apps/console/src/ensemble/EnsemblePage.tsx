import { Alert, AlertTitle, Box } from '@mui/material';
import type { EnsembleSeries, Member } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { reads } from '../api/queries';
import { LongTable } from '../ui/batches';
import { formatMoment } from '../ui/format';
import { lazyPart } from '../ui/lazy';
import { Notes } from '../ui/Notes';
import { Columns, Page, Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { MemberCard, RoleTag } from './MemberCard';
import { engineNames, OUT_OF_TOUCH, transitions, verdictOn } from './quorum';
import { useEnsemble } from './use-ensemble';

interface Sighting {
  id: string;
  time: number;
  member: Member;
}

const KEPT_SIGHTINGS = 50;

const columns: Column<Sighting>[] = [
  { label: 'Seen at', width: 240, render: ({ time }) => formatMoment(time) },
  { label: 'Member', render: ({ member }) => member.id },
  { label: 'Became', render: ({ member }) => <RoleTag role={member.role} /> },
  { label: 'Epoch', align: 'right', render: ({ member }) => member.epoch },
];

/** An election is over in a blink, so the page keeps what it saw. */
function RoleChanges({ members, time }: { members: Member[]; time: number }): ReactElement {
  const [seen, setSeen] = useState({ members, sightings: [] as Sighting[], count: 0 });
  if (members !== seen.members) {
    const added = transitions(seen.members, members).map((member) => ({
      id: `${seen.count} ${member.id}`,
      time,
      member,
    }));
    setSeen({ members, sightings: [...added, ...seen.sightings].slice(0, KEPT_SIGHTINGS), count: seen.count + 1 });
  }
  return (
    <Panel title="Changes of role">
      {seen.sightings.length === 0 ? (
        <EmptyState title="None since you opened this page">
          If a member stops or the lead passes to another, you will see it here.
        </EmptyState>
      ) : (
        <RecordTable label="Changes of role" rows={seen.sightings} columns={columns} />
      )}
    </Panel>
  );
}

const SeriesChart = lazyPart('chart', async () => (await import('./SeriesChart')).SeriesChart);

const charts = [
  { title: 'Requests per second', figure: 'requestsPerSecond' },
  { title: 'Latency, in ms', figure: 'latencyMs' },
  { title: 'Sessions', figure: 'sessions', whole: true },
  { title: 'Watches', figure: 'watches', whole: true },
] as const;

function Charts({ series: { samples, notes } }: { series: EnsembleSeries }): ReactElement {
  return (
    <>
      <Notes notes={notes} />
      <Columns minWidth={440}>
        {charts.map(({ title, ...chart }) => (
          <Panel key={title} title={title}>
            <Box sx={{ minHeight: 202 }}>
              <SeriesChart samples={samples} {...chart} />
            </Box>
          </Panel>
        ))}
      </Columns>
    </>
  );
}

const electionColumns: Column<EnsembleSeries['elections'][number] & { id: string }>[] = [
  { label: 'Seen at', width: 240, render: ({ time }) => formatMoment(time) },
  { label: 'Won by member', render: ({ leaderId }) => leaderId },
  { label: 'Epoch', align: 'right', render: ({ epoch }) => epoch },
];

function Elections({ elections }: Pick<EnsembleSeries, 'elections'>): ReactElement {
  const rows = elections.map((election) => ({ ...election, id: election.time })).reverse();
  return (
    <Panel title="Elections">
      {rows.length === 0 ? (
        <EmptyState title="None since the API started" />
      ) : (
        <LongTable label="Elections" noun="election" batch={10} rows={rows} columns={electionColumns} />
      )}
    </Panel>
  );
}

export function EnsemblePage(): ReactElement {
  const series = useQuery(reads.series());
  const { query: ensemble, isInTouch } = useEnsemble();
  const engine = ensemble.data ? `${engineNames[ensemble.data.engine]} servers` : 'servers';
  return (
    <Page
      title="Ensemble"
      subtitle={`The ${engine} that hold the data. A write counts once a majority has it on disk.`}
    >
      <Loaded query={ensemble}>
        {({ members }) => {
          const { tone, headline, detail } = isInTouch ? verdictOn(members) : OUT_OF_TOUCH;
          return (
            <>
              <Alert severity={tone} role="status">
                <AlertTitle sx={{ mb: 0 }}>{headline}</AlertTitle>
                {detail}
              </Alert>
              <Box sx={{ display: 'grid', gap: 2.5, gridTemplateColumns: 'repeat(auto-fill, minmax(290px, 1fr))' }}>
                {members.map((member) => (
                  <MemberCard key={member.id} member={member} isInTouch={isInTouch} />
                ))}
              </Box>
              <Loaded query={series}>{(data) => <Charts series={data} />}</Loaded>
              <Columns minWidth={440}>
                {series.data && <Elections elections={series.data.elections} />}
                {ensemble.isFetchedAfterMount && <RoleChanges members={members} time={ensemble.dataUpdatedAt} />}
              </Columns>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
