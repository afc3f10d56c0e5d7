import BadgeOutlined from '@mui/icons-material/BadgeOutlined';
import { Typography } from '@mui/material';
import type { CredentialKind, IssuedCredential, ServiceCredential } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { dataProvider } from '../api/data-provider';
import { ChangeDialog, Field, NumberField } from '../ui/ChangeDialog';
import { Choice } from '../ui/Choice';
import { Confirm } from '../ui/Confirm';
import { RowAction, useOpenDialog, type Closable, type DialogOf } from '../ui/dialogs';
import { Ago, Detail, Tag } from '../ui/fields';
import { formatMoment } from '../ui/format';
import { links } from '../ui/links';
import type { Column } from '../ui/RecordTable';
import { ChoiceFilter, ResourceList } from '../ui/ResourceList';
import { ShownOnce } from '../ui/ShownOnce';
import { EmptyState } from '../ui/states';

const kindNames: Record<CredentialKind, string> = { app: 'App', operator: 'Operator' };
const purposes: Record<CredentialKind, string> = {
  app: 'Lets a service register under its own name, discover others, and read its own and the shared config. Issuing it reserves the name: from then on, no instance registers under it without the credential.',
  operator: 'For a person with zkCli.sh or a like tool. It is an ordinary digest login.',
};

const shown =
  ({ kind, name, secret }: IssuedCredential): DialogOf =>
  (onClose) => (
    <ShownOnce title={`The credential of ${name}`} texts={{ Credential: secret }} onClose={onClose}>
      {kind === 'app' ? (
        <>
          Give it to each instance as <code>QUORATE_CREDENTIAL</code>. A stock client sends it as a digest login.
        </>
      ) : (
        <>
          In zkCli.sh, type <code>addauth digest</code> and then the credential.
        </>
      )}
    </ShownOnce>
  );

export function NewCredentialDialog({ onClose }: Closable): ReactElement {
  const open = useOpenDialog();
  const [kind, setKind] = useState<CredentialKind>('app');
  const [name, setName] = useState('');
  return (
    <ChangeDialog
      title="Issue a credential"
      action="Issue"
      fields={['name']}
      change={async () => open(shown(await dataProvider.issueCredential({ kind, name })))}
      onClose={onClose}
    >
      <Choice label="Kind" value={kind} choices={kindNames} onChange={setKind} />
      <Typography color="textSecondary">{purposes[kind]}</Typography>
      <Field name="name" label="Name" value={name} onChange={setName} autoFocus required />
    </ChangeDialog>
  );
}

function RotateDialog({
  credential: { id, name },
  onClose,
}: { credential: ServiceCredential } & Closable): ReactElement {
  const open = useOpenDialog();
  const [hours, setHours] = useState('24');
  const graceSeconds = Math.round(Number(hours) * 3600);
  return (
    <ChangeDialog
      title={`Rotate the credential of ${name}`}
      action="Rotate"
      fields={['graceSeconds']}
      change={async () => open(shown(await dataProvider.rotateCredential(id, { graceSeconds })))}
      onClose={onClose}
    >
      <Typography color="textSecondary">
        You get a new password. The old one works for a while longer, so that clients can change over one by one.
      </Typography>
      <NumberField
        name="graceSeconds"
        label="Hours that the old password still works"
        helperText="If it has leaked, choose 0."
        min={0}
        max={720}
        value={hours}
        onChange={setHours}
        autoFocus
        required
      />
    </ChangeDialog>
  );
}

function Actions({ credential }: { credential: ServiceCredential }): ReactElement {
  const { id, name } = credential;
  const retire: DialogOf = (onClose) => (
    <Confirm
      title={`Retire the old password of ${name}?`}
      action="Retire"
      change={() => dataProvider.retireOldPasswords(id)}
      done={`Retired the old password of ${name}`}
      onClose={onClose}
    >
      Clients that have not changed over to the new password lose their access at once.
    </Confirm>
  );
  const revoke: DialogOf = (onClose) => (
    <Confirm
      title={`Revoke the credential of ${name}?`}
      action="Revoke"
      change={() => dataProvider.revokeCredential(id)}
      done={`Revoked the credential of ${name}`}
      onClose={onClose}
    >
      Clients that use it lose their access. To change its password without an outage, rotate it instead.
    </Confirm>
  );
  return (
    <>
      {credential.previousUntil && <RowAction label="Retire the old" of={`password of ${name}`} dialog={retire} />}
      <RowAction
        label="Rotate"
        of={name}
        dialog={(close) => <RotateDialog credential={credential} onClose={close} />}
      />
      <RowAction label="Revoke" of={name} dialog={revoke} />
    </>
  );
}

const columns: Column<ServiceCredential>[] = [
  {
    label: 'For',
    sort: 'name',
    render: ({ kind, name }) => (kind === 'app' ? <Link to={links.service(name)}>{name}</Link> : name),
  },
  {
    label: 'Kind',
    sort: 'kind',
    render: ({ kind }) => <Tag tone={kind === 'app' ? 'info' : 'warning'}>{kindNames[kind]}</Tag>,
  },
  { label: 'Digest user', render: ({ user }) => <code>{user}</code> },
  {
    label: 'Issued',
    sort: 'issuedAt',
    render: ({ issuedAt, issuedBy, previousUntil }) => (
      <>
        <Ago time={issuedAt} />, by {issuedBy}
        {previousUntil && <Detail>The old password works until {formatMoment(previousUntil)}</Detail>}
      </>
    ),
  },
  { label: 'Actions', align: 'right', render: (credential) => <Actions credential={credential} /> },
];

export function CredentialList(): ReactElement {
  return (
    <ResourceList
      resource="credentials"
      noun="credentials"
      columns={columns}
      sort={{ field: 'name', order: 'ASC' }}
      filters={<ChoiceFilter name="kind" choices={kindNames} />}
      empty={
        <EmptyState icon={<BadgeOutlined />} title="No credentials yet">
          A client outside the trusted networks needs one to get anything done, and so does a service that reads
          secrets.
        </EmptyState>
      }
    />
  );
}
