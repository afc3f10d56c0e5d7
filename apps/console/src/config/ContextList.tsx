import Add from '@mui/icons-material/Add';
import TuneOutlined from '@mui/icons-material/TuneOutlined';
import { Alert, Button } from '@mui/material';
import type { ConfigContext } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { Ago, Cluster, Muted } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { audienceOf } from './context';
import { useDraftContexts } from './draft-store';
import { NewContextDialog } from './NewContextDialog';

const columns: Column<ConfigContext>[] = [
  {
    label: 'Context',
    sort: 'context',
    render: ({ context }) => <RowLink to={links.config(context)}>{context}</RowLink>,
  },
  { label: 'Read by', render: ({ context }) => <Muted>{audienceOf(context)}</Muted> },
  { label: 'Keys', sort: 'keyCount', align: 'right', render: ({ keyCount }) => formatNumber(keyCount) },
  { label: 'Revision', sort: 'revision', align: 'right', render: ({ revision }) => revision },
  { label: 'Changed', sort: 'updatedAt', width: 160, render: ({ updatedAt }) => <Ago time={updatedAt} /> },
];

export function ContextList(): ReactElement {
  const [isCreating, setCreating] = useState(false);
  const drafts = useDraftContexts();
  return (
    <Page
      title="Config"
      subtitle="Keys by app and profile. An app's own keys override the shared ones in “application”."
      actions={
        <Button variant="contained" startIcon={<Add />} onClick={() => setCreating(true)}>
          New context
        </Button>
      }
    >
      {drafts.length > 0 && (
        <Alert severity="info" role="note">
          <Cluster>
            You have unpublished edits in
            {drafts.map((context) => (
              <Link key={context} to={links.config(context)} style={{ textDecoration: 'underline' }}>
                {context}
              </Link>
            ))}
          </Cluster>
        </Alert>
      )}
      <ResourceList
        resource="config"
        noun="contexts"
        columns={columns}
        sort={{ field: 'context', order: 'ASC' }}
        empty={
          <EmptyState
            icon={<TuneOutlined />}
            title="No config yet"
            action={<Button onClick={() => setCreating(true)}>Create the first context</Button>}
          >
            A context holds the keys of one app. Running instances get each release at once, without a restart.
          </EmptyState>
        }
      />
      {isCreating && <NewContextDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}
