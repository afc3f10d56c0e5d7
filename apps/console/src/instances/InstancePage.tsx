import DnsOutlined from '@mui/icons-material/DnsOutlined';
import { Alert, Card, Typography } from '@mui/material';
import type { Instance } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { reads } from '../api/queries';
import { flavourNames } from '../services/flags';
import { StatusTag } from '../services/status';
import { EventList } from '../timeline/EventList';
import { Ago, Cluster, Facts, Muted } from '../ui/fields';
import { formatMoment } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Columns, Page, Panel } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/states';
import { PageActions } from './actions';
import { nameOf, SessionLink, WeightCell } from './cells';

function factsOf(instance: Instance): Parameters<typeof Facts>[0]['facts'] {
  const { status, since, reason, override, flavour } = instance;
  return {
    Status: (
      <Cluster>
        <StatusTag status={status} />
        {since && <Muted>since {formatMoment(since)}</Muted>}
      </Cluster>
    ),
    ...(reason && { Why: reason }),
    ...(instance.rewritten && { 'Stock clients': 'See it as out of service' }),
    Weight: <WeightCell instance={instance} />,
    ...(override && {
      Override: (
        <>
          {override.reason}{' '}
          <Muted>
            · {override.author}, <Ago time={override.time} />
          </Muted>
        </>
      ),
    }),
    Id: instance.id,
    TLS: instance.secure ? 'Yes' : 'No',
    Flavour: flavour && flavourNames[flavour],
    Session: <SessionLink id={instance.sessionId} />,
    Registered: <Ago time={instance.registeredAt} />,
    Znode: <Link to={links.znode(instance.path)}>{instance.path}</Link>,
  };
}

function Details({ instance }: { instance: Instance }): ReactElement {
  return (
    <>
      {instance.flags.map(({ kind, message }) => (
        <Alert key={kind} severity="warning" role="note">
          {message}
        </Alert>
      ))}
      <Columns minWidth={400}>
        <Panel title="Registration">
          <Facts facts={factsOf(instance)} />
        </Panel>
        <Panel title="Metadata">
          {Object.keys(instance.metadata).length > 0 ? (
            <Facts facts={instance.metadata} />
          ) : (
            <EmptyState title="It has no metadata" />
          )}
        </Panel>
      </Columns>
    </>
  );
}

export function InstancePage(): ReactElement {
  const [service, , id] = useSegments();
  const query = useQuery(reads.instance(service, id));
  const gone = (
    <Card>
      <EmptyState icon={<DnsOutlined />} title="This instance is not registered now">
        If it was, its events below tell when it left, and why.
      </EmptyState>
    </Card>
  );
  return (
    <Page
      title={query.data ? nameOf(query.data) : id}
      trail={[
        { label: 'Services', to: '/services' },
        { label: service, to: links.service(service) },
      ]}
      actions={query.data && <PageActions instance={query.data} />}
    >
      <Loaded query={query}>{(instance) => (instance ? <Details instance={instance} /> : gone)}</Loaded>
      <Typography variant="h2" sx={{ mb: -1 }}>
        Events
      </Typography>
      <EventList service={service} instanceId={id} />
    </Page>
  );
}
