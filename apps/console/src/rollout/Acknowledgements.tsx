import DnsOutlined from '@mui/icons-material/DnsOutlined';
import { Box, Typography } from '@mui/material';
import type { Acknowledgement, AckReport } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { reads } from '../api/queries';
import { Reason } from '../instances/cells';
import { LongTable } from '../ui/batches';
import { Ago, Detail, Tag, type Tone } from '../ui/fields';
import { links } from '../ui/links';
import { CardBar } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { summaryOf } from './acks';

const looks: Record<Acknowledgement['status'], { label: string; tone: Tone }> = {
  applied: { label: 'Applied', tone: 'success' },
  pending: { label: 'Pending', tone: 'warning' },
  rejected: { label: 'Rejected', tone: 'error' },
};

export function AckSummary({ report, children }: { report: AckReport; children?: ReactNode }): ReactElement {
  const statuses = Object.keys(looks) as Acknowledgement['status'][];
  return (
    <>
      <Box aria-hidden sx={{ display: 'flex', flex: 'none', gap: '2px', width: 140, height: 8 }}>
        {statuses
          .filter((status) => report[status] > 0)
          .map((status) => (
            <Box
              key={status}
              sx={{ flex: report[status], minWidth: 6, borderRadius: 1, bgcolor: `${looks[status].tone}.light` }}
            />
          ))}
      </Box>
      <Typography
        role="status"
        sx={{
          flex: '1 1 200px',
          fontWeight: 500,
          overflowWrap: 'anywhere',
          color: report.rejected > 0 ? 'error.main' : undefined,
        }}
      >
        {summaryOf(report)}
      </Typography>
      {children}
    </>
  );
}

const columns: Column<{ id: string; ack: Acknowledgement }>[] = [
  {
    label: 'Instance',
    render: ({ ack: { app, id, host } }) => (
      <>
        <Link to={links.instance(app, id)}>{id}</Link>
        <Detail>{host}</Detail>
      </>
    ),
  },
  { label: 'App', render: ({ ack: { app, profile } }) => (profile === null ? app : `${app},${profile}`) },
  {
    label: 'Status',
    render: ({ ack: { status, reason } }) => (
      <>
        <Tag tone={looks[status].tone}>{looks[status].label}</Tag>
        {reason && <Reason title={reason}>{reason}</Reason>}
      </>
    ),
  },
  { label: 'Runs on revision', align: 'right', render: ({ ack }) => ack.revision },
  { label: 'Reported', width: 140, render: ({ ack }) => <Ago time={ack.updatedAt} /> },
];

export function Acknowledgements({ context, ofCanary }: { context: string; ofCanary?: boolean }): ReactElement {
  const none = ofCanary ? (
    <EmptyState icon={<DnsOutlined />} title="No instance is selected">
      A small share of a few instances may be none of them. Raise it, or name an instance.
    </EmptyState>
  ) : (
    <EmptyState icon={<DnsOutlined />} title="No instance reports on this context">
      Each instance that uses the SDK says which revision it applied, or why it rejected one. Stock clients get every
      release too, but say nothing.
    </EmptyState>
  );
  return (
    <Loaded query={useQuery(reads.acks(context, ofCanary))}>
      {(report) =>
        report.total === 0 ? (
          none
        ) : (
          <>
            <CardBar>
              <AckSummary report={report} />
            </CardBar>
            <LongTable
              label="Acknowledgements"
              noun="instance"
              batch={25}
              // Two listeners may have the same id.
              rows={report.instances.map((ack, index) => ({ id: `${index}`, ack }))}
              columns={columns}
            />
          </>
        )
      }
    </Loaded>
  );
}
