import { Alert, AlertTitle, Box } from '@mui/material';
import type { Member } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { formatMoment } from '../ui/format';
import { Page, Panel } from '../ui/Page';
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

export function EnsemblePage(): ReactElement {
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
              {ensemble.isFetchedAfterMount && <RoleChanges members={members} time={ensemble.dataUpdatedAt} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
