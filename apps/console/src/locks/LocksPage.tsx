import LockOutlined from '@mui/icons-material/LockOutlined';
import { Box, Card } from '@mui/material';
import type { Contender, Lock } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Link, useSearchParams } from 'react-router-dom';
import { reads } from '../api/queries';
import { SessionLink } from '../instances/cells';
import { LongTable, useBatches } from '../ui/batches';
import { Ago, Cluster, Muted, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Notes } from '../ui/Notes';
import { Page, Panel } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { PathField } from '../znodes/PathField';
import { gapsOf } from '../znodes/walk';

const kindNames: Record<Lock['kind'], string> = {
  lock: 'Lock',
  'read-write-lock': 'Read-write lock',
  semaphore: 'Semaphore',
  election: 'Election',
};

const columnsFor = (holding: string): Column<Contender>[] => [
  {
    label: 'State',
    width: 170,
    render: ({ holds, mode }) => (
      <Cluster>
        {holds ? <Tag tone="success">{holding}</Tag> : <Tag>Waits</Tag>}
        {(mode === 'read' || mode === 'write') && <Muted>to {mode}</Muted>}
      </Cluster>
    ),
  },
  { label: 'Who', render: ({ label }) => label || null },
  { label: 'Session', width: 220, render: ({ sessionId }) => <SessionLink id={sessionId} /> },
  { label: 'In line since', width: 160, render: ({ since }) => <Ago time={since} /> },
];
const [lockColumns, electionColumns] = [columnsFor('Holds'), columnsFor('Leads')];

function Line({ lock: { path, kind, contenders, contenderCount } }: { lock: Lock }): ReactElement {
  return (
    <Panel
      title={path}
      action={
        <>
          <Tag tone="primary">{kindNames[kind]}</Tag>
          <Muted>{formatNumber(contenderCount)} in line</Muted>
          <Link to={links.znode(path)}>Znode</Link>
        </>
      }
    >
      <LongTable
        label={`In line for ${path}`}
        noun="contender"
        batch={6}
        rows={contenders}
        columns={kind === 'election' ? electionColumns : lockColumns}
      />
    </Panel>
  );
}

function Lines({ locks }: { locks: Lock[] }): ReactElement {
  const [shown, more] = useBatches(locks, 20, 'lock');
  return (
    <>
      {shown.map((lock) => (
        <Line key={lock.id} lock={lock} />
      ))}
      {more}
      {locks.length === 0 && (
        <Card>
          <EmptyState icon={<LockOutlined />} title="No lock is held here">
            The locks, semaphores and elections of Curator, kazoo and Quorate’s client appear while someone holds them.
          </EmptyState>
        </Card>
      )}
    </>
  );
}

export function LocksPage(): ReactElement {
  const [search, setSearch] = useSearchParams();
  const path = search.get('path') ?? '/';
  return (
    <Page
      title="Locks"
      subtitle="Locks and elections: who holds each, and who waits."
      actions={
        <Box sx={{ width: 340, maxWidth: '100%' }}>
          <PathField label="Look below" path={path} onChange={(below) => setSearch({ path: below })} />
        </Box>
      }
    >
      <Loaded query={useQuery(reads.locks(path))}>
        {(report) => (
          <>
            <Notes notes={gapsOf(report)} />
            <Lines locks={report.locks} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
