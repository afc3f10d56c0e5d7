import { Alert, Button, Card } from '@mui/material';
import type { ProposalSummary } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { Link } from 'react-router-dom';
import { useMay } from '../access/identity';
import type { Published } from '../api/config-api';
import { reads } from '../api/queries';
import { AbortedCanary } from '../rollout/AbortedCanary';
import { AckSummary } from '../rollout/Acknowledgements';
import { DialogButton } from '../ui/dialogs';
import { countOf } from '../ui/format';
import { links } from '../ui/links';
import { scopeOf } from './context';
import { undeletion } from './restoring';

interface NoticeProps {
  context: string;
  published: Published;
}

const linkTo = (to: string, label: string): ReactElement => (
  <Button component={Link} to={to} color="inherit" size="small">
    {label}
  </Button>
);

function Proposals({ context }: NoticeProps): ReactElement | null {
  const { data = [], total = 0 } = useGetList<ProposalSummary>('proposals', {
    filter: { context },
    pagination: { page: 1, perPage: 1 },
    sort: { field: 'time', order: 'DESC' },
  });
  if (data.length === 0) return null;
  return (
    <Alert severity="info" role="note" action={linkTo(total === 1 ? links.proposal(data[0].id) : '/approvals', 'Open')}>
      {countOf(total, 'change waits', 'changes wait')} for approval.
    </Alert>
  );
}

function AckStrip({ context }: NoticeProps): ReactElement | null {
  const report = useQuery(reads.acks(context)).data;
  if (!report?.total) return null;
  return (
    <Card sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: '4px 16px', px: 2, py: 1.25 }}>
      <AckSummary report={report}>
        <Link to={links.config(context, 'rollout')}>Revision {report.revision}, by instance</Link>
      </AckSummary>
    </Card>
  );
}

/** What is going on in a context, above each of its views. */
export function ContextNotices({ tab, ...props }: NoticeProps & { tab: string }): ReactElement {
  const { context, published } = props;
  const undo = useMay()('config:publish', scopeOf(context)) && (
    <DialogButton color="inherit" size="small" dialog={undeletion(context, published.revision)}>
      Undelete
    </DialogButton>
  );
  return (
    <>
      {published.deleted && (
        <Alert severity="warning" role="note" action={undo}>
          This context has been deleted. Its releases are kept.
        </Alert>
      )}
      {published.protected && <Proposals {...props} />}
      {!published.hasCanary && <AbortedCanary context={context} revision={published.revision} />}
      {published.hasCanary && tab !== 'rollout' && (
        <Alert severity="warning" role="note" action={linkTo(links.config(context, 'rollout'), 'Open the canary')}>
          A canary is running. Nothing else can be published here until it is promoted or aborted.
        </Alert>
      )}
      {(tab === '' || tab === 'releases') && published.revision > 0 && <AckStrip {...props} />}
    </>
  );
}
