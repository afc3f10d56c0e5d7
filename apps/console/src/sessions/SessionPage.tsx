import CableOutlined from '@mui/icons-material/CableOutlined';
import { Card } from '@mui/material';
import type { SessionDetail, SessionWatch } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { useMay } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { serviceColumn } from '../instances/columns';
import { LongTable } from '../ui/batches';
import { Confirm } from '../ui/Confirm';
import { DialogButton, type DialogOf } from '../ui/dialogs';
import { Ago, Cluster, Facts, Muted, Tag } from '../ui/fields';
import { countOf, formatDuration, formatNumber } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Notes } from '../ui/Notes';
import { Columns, Page, Panel } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { pathColumn } from '../znodes/walk';

const instanceColumns: Column<{ id: string; service: string; instanceId: string }>[] = [
  {
    label: 'Instance',
    render: ({ service, instanceId }) => <RowLink to={links.instance(service, instanceId)}>{instanceId}</RowLink>,
  },
  serviceColumn,
];

const watchColumns: Column<SessionWatch & { id: string }>[] = [
  pathColumn,
  { label: 'Kind', width: 110, render: ({ kind }) => <Tag>{kind}</Tag> },
];

interface HoldingsProps<Row> {
  title: string;
  /** Null where the engine does not tell. */
  rows: Row[] | null | undefined;
  count?: number | null;
  columns: Column<Row>[];
}

function Holdings<Row extends { id: string }>({ title, rows, count, columns }: HoldingsProps<Row>): ReactElement {
  const isCut = rows && count && count > rows.length;
  return (
    <Panel
      title={title}
      action={isCut && <Muted>{`The first ${formatNumber(rows.length)} of ${formatNumber(count)}`}</Muted>}
    >
      {rows?.length ? (
        <LongTable label={title} noun="row" batch={15} rows={rows} columns={columns} />
      ) : (
        <EmptyState title={rows ? 'None' : 'The server does not tell'} />
      )}
    </Panel>
  );
}

function Details({ session }: { session: SessionDetail }): ReactElement {
  const { identities, idleMs, connectedAt } = session;
  return (
    <>
      <Notes notes={session.notes} />
      <Columns minWidth={420}>
        <Panel title="Connection">
          <Facts
            facts={{
              Client: <code>{session.clientAddress}</code>,
              Identities: identities && (
                <Cluster>
                  {identities.map((identity) => (
                    <Tag key={identity}>{identity}</Tag>
                  ))}
                </Cluster>
              ),
              Member: <Link to="/ensemble">{session.memberId}</Link>,
              Timeout: formatDuration(session.timeoutMs),
              'Last activity': idleMs === null ? null : `${formatDuration(idleMs)} ago`,
              Connected: connectedAt && <Ago time={connectedAt} />,
            }}
          />
        </Panel>
        <Holdings
          title="Instances"
          rows={session.instances.map(({ service, id }) => ({ id: `${service}/${id}`, service, instanceId: id }))}
          columns={instanceColumns}
        />
      </Columns>
      <Columns minWidth={420}>
        <Holdings
          title="Ephemeral znodes"
          rows={session.ephemerals?.map((path) => ({ id: path, path }))}
          count={session.ephemeralCount}
          columns={[pathColumn]}
        />
        <Holdings
          title="Watches"
          rows={session.watches?.map((watch) => ({ ...watch, id: `${watch.kind} ${watch.path}` }))}
          count={session.watchCount}
          columns={watchColumns}
        />
      </Columns>
    </>
  );
}

const expiry =
  ({ id, ephemeralCount }: SessionDetail): DialogOf =>
  (onClose) => (
    <Confirm
      title={`Expire the session ${id}?`}
      action="Expire"
      change={() => dataProvider.expireSession(id)}
      done={`Expired the session ${id}`}
      onClose={onClose}
    >
      It loses its {countOf(ephemeralCount ?? 0, 'ephemeral znode')}, and with them its instances and locks. A client
      that is alive will open a new session and register again: to keep calls away from an instance, drain it.
    </Confirm>
  );

export function SessionPage(): ReactElement {
  const [id] = useSegments();
  const query = useQuery(reads.session(id));
  const session = query.data;
  const mayExpire = useMay()('sessions:expire');
  const gone = (
    <Card>
      <EmptyState icon={<CableOutlined />} title="This session is not connected">
        It has ended, or its client is away and has not yet run out of time.
      </EmptyState>
    </Card>
  );
  return (
    <Page
      title={id}
      trail={[{ label: 'Sessions', to: '/sessions' }]}
      subtitle={session?.own && 'The session of the API that serves this console.'}
      actions={
        mayExpire &&
        session?.canExpire && (
          <DialogButton color="error" dialog={expiry(session)}>
            Expire
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>{(found) => (found ? <Details session={found} /> : gone)}</Loaded>
    </Page>
  );
}
