import FactCheckOutlined from '@mui/icons-material/FactCheckOutlined';
import { Alert, Card, Stack } from '@mui/material';
import type { Proposal, Verdict } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Link, useNavigate } from 'react-router-dom';
import { useIdentity, useMay } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { scopeOf } from '../config/context';
import { Diffs } from '../publishing/Diffs';
import { describeResult } from '../publishing/ReviewDialog';
import { describeSelector } from '../rollout/selector';
import { CommentDialog } from '../ui/CommentDialog';
import { DialogButton } from '../ui/dialogs';
import { Cluster, Facts } from '../ui/fields';
import { formatMoment } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Page, Panel } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/states';

function Verdicts({ proposal: { id, author, contexts, stale } }: { proposal: Proposal }): ReactElement {
  const navigate = useNavigate();
  const may = useMay();
  const isAuthor = useIdentity().username === author;
  const isApprover = !isAuthor && contexts.every((context) => may('config:approve', scopeOf(context)));
  const refusal = isAuthor ? 'Withdraw' : 'Turn down';

  async function approve(verdict: Verdict): Promise<string> {
    const result = await dataProvider.approve(id, verdict);
    void navigate(contexts.length === 1 ? links.config(contexts[0], result.canary ? 'rollout' : '') : '/config');
    return describeResult(result);
  }
  async function reject(verdict: Verdict): Promise<string> {
    await dataProvider.reject(id, verdict);
    void navigate('/approvals');
    return isAuthor ? 'Withdrew the change' : 'Turned the change down';
  }
  return (
    <>
      {(isAuthor || isApprover) && (
        <DialogButton
          color="error"
          dialog={(onClose) => (
            <CommentDialog
              title={`${refusal} this change?`}
              action={refusal}
              color="error"
              change={reject}
              onClose={onClose}
            >
              Nothing is published. If the change came from a draft, its author still has that.
            </CommentDialog>
          )}
        >
          {refusal}
        </DialogButton>
      )}
      {isApprover && (
        <DialogButton
          variant="contained"
          disabled={stale}
          dialog={(onClose) => (
            <CommentDialog title="Approve this change?" action="Approve" change={approve} onClose={onClose}>
              It is published at once, exactly as it is shown.
            </CommentDialog>
          )}
        >
          Approve
        </DialogButton>
      )}
    </>
  );
}

function Details({ proposal }: { proposal: Proposal }): ReactElement {
  const { author, contexts, canary, stale } = proposal;
  const isAuthor = useIdentity().username === author;
  return (
    <>
      {stale && (
        <Alert severity="warning" role="note">
          The config has changed since this was proposed, so it can no longer be approved. Its author must propose it
          again.
        </Alert>
      )}
      {isAuthor && !stale && (
        <Alert severity="info" role="note">
          This is your own change, so someone else must approve it. Send them this page’s address.
        </Alert>
      )}
      <Card>
        <Facts
          facts={{
            Who: author,
            When: formatMoment(proposal.time),
            Comment: proposal.comment,
            Contexts: (
              <Cluster>
                {contexts.map((context) => (
                  <Link key={context} to={links.config(context)}>
                    {context}
                  </Link>
                ))}
              </Cluster>
            ),
            ...(canary && { 'As a canary for': describeSelector(canary) }),
          }}
        />
      </Card>
      <Panel title="What it changes">
        <Stack spacing={3} sx={{ p: 2 }}>
          <Diffs diffs={proposal.diffs} />
        </Stack>
      </Panel>
    </>
  );
}

export function ProposalPage(): ReactElement {
  const [id] = useSegments();
  const query = useQuery(reads.proposal(id));
  const gone = (
    <Card>
      <EmptyState icon={<FactCheckOutlined />} title="This change no longer waits">
        It has been approved, turned down or withdrawn. <Link to="/audit">The audit log</Link> tells which, and by whom.
      </EmptyState>
    </Card>
  );
  return (
    <Page
      title="Proposed change"
      trail={[{ label: 'Approvals', to: '/approvals' }]}
      actions={query.data && <Verdicts proposal={query.data} />}
    >
      <Loaded query={query}>{(proposal) => (proposal ? <Details proposal={proposal} /> : gone)}</Loaded>
    </Page>
  );
}
