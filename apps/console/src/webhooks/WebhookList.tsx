import Add from '@mui/icons-material/Add';
import WebhookOutlined from '@mui/icons-material/WebhookOutlined';
import type { Webhook } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { useMay } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { ConfigSection } from '../config/ConfigSection';
import { Reason } from '../instances/cells';
import { ChangeDialog, Field, NumberField } from '../ui/ChangeDialog';
import { Confirm } from '../ui/Confirm';
import { DialogButton, RowAction, useOpenDialog, type Closable } from '../ui/dialogs';
import { Ago, Cluster, Muted, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { ShownOnce } from '../ui/ShownOnce';
import { EmptyState } from '../ui/states';

function NewWebhookDialog({ onClose }: Closable): ReactElement {
  const open = useOpenDialog();
  const [url, setUrl] = useState('');
  const [app, setApp] = useState('');
  const [attempts, setAttempts] = useState('10');
  async function add(): Promise<void> {
    const { secret } = await dataProvider.addWebhook({
      url: url.trim(),
      app: app.trim() || null,
      maxAttempts: Number(attempts),
    });
    open((close) => (
      <ShownOnce title="The webhook’s secret" texts={{ Secret: secret }} onClose={close}>
        Each delivery is signed with it, so that the receiver can tell where it came from.
      </ShownOnce>
    ));
  }
  return (
    <ChangeDialog
      title="Add a webhook"
      action="Add"
      fields={['url', 'app', 'maxAttempts']}
      change={add}
      onClose={onClose}
    >
      <Field
        name="url"
        label="Address"
        helperText="It gets a POST for each release."
        value={url}
        onChange={setUrl}
        autoFocus
        required
      />
      <Field
        name="app"
        label="App"
        helperText="Leave it empty for the releases of all apps."
        value={app}
        onChange={setApp}
      />
      <NumberField
        name="maxAttempts"
        label="Attempts"
        helperText="The pause between them doubles, from one second."
        min={1}
        max={12}
        whole
        value={attempts}
        onChange={setAttempts}
        required
      />
    </ChangeDialog>
  );
}

function LastAttempt({ webhook: { lastAttempt } }: { webhook: Webhook }): ReactElement {
  if (!lastAttempt) return <Muted>None yet</Muted>;
  const { failure, time } = lastAttempt;
  return (
    <>
      <Cluster>
        {failure === null ? <Tag tone="success">Delivered</Tag> : <Tag tone="error">Failed</Tag>}
        <Ago time={time} />
      </Cluster>
      {failure && <Reason title={failure}>{failure}</Reason>}
    </>
  );
}

const columns: Column<Webhook>[] = [
  { label: 'Address', sort: 'url', render: ({ url }) => <code style={{ overflowWrap: 'anywhere' }}>{url}</code> },
  { label: 'App', sort: 'app', render: ({ app }) => app ?? <Muted>All</Muted> },
  { label: 'Last attempt', render: (webhook) => <LastAttempt webhook={webhook} /> },
  { label: 'Queued', align: 'right', render: ({ queued }) => formatNumber(queued) },
  { label: 'Given up', align: 'right', render: ({ abandoned }) => formatNumber(abandoned) },
  {
    label: 'Actions',
    align: 'right',
    render: ({ id, url }) => (
      <RowAction
        label="Delete"
        of={url}
        dialog={(onClose) => (
          <Confirm
            title="Delete the webhook?"
            action="Delete"
            change={() => dataProvider.deleteWebhook(id)}
            done="Deleted the webhook"
            onClose={onClose}
          >
            Nothing more is sent to {url}, not even what is queued.
          </Confirm>
        )}
      />
    ),
  },
];

export function WebhookList(): ReactElement {
  return (
    <ConfigSection
      subtitle="Tell other systems of each release."
      actions={
        useMay()('webhooks:manage') && (
          <DialogButton
            variant="contained"
            startIcon={<Add />}
            dialog={(onClose) => <NewWebhookDialog onClose={onClose} />}
          >
            Add a webhook
          </DialogButton>
        )
      }
    >
      <ResourceList
        resource="webhooks"
        noun="webhooks"
        columns={columns}
        sort={{ field: 'createdAt', order: 'ASC' }}
        polled
        empty={
          <EmptyState icon={<WebhookOutlined />} title="No webhooks yet">
            A webhook gets a signed request after each release, which is tried again if it fails.
          </EmptyState>
        }
      />
    </ConfigSection>
  );
}
