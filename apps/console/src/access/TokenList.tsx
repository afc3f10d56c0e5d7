import KeyOutlined from '@mui/icons-material/KeyOutlined';
import type { Token } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { dataProvider } from '../api/data-provider';
import { apiUrl } from '../api/http';
import { ChangeDialog, Field, NumberField } from '../ui/ChangeDialog';
import { Check } from '../ui/Check';
import { Confirm } from '../ui/Confirm';
import { RowAction, useOpenDialog, type Closable } from '../ui/dialogs';
import { Ago, Muted, Tag } from '../ui/fields';
import { formatMoment } from '../ui/format';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { ShownOnce } from '../ui/ShownOnce';
import { EmptyState } from '../ui/states';
import { grantFields, GrantsInput, GrantTags, VIEWER } from './grants';
import { useIdentity, useMay } from './identity';

export function NewTokenDialog({ onClose }: Closable): ReactElement {
  const open = useOpenDialog();
  const mayChooseOwner = useMay()('users:manage');
  const [name, setName] = useState('');
  const [owner, setOwner] = useState(useIdentity().username);
  const [days, setDays] = useState('90');
  const [isLimited, setLimited] = useState(false);
  const [grants, setGrants] = useState([VIEWER]);

  async function create(): Promise<void> {
    const { secret } = await dataProvider.createToken({
      name,
      owner: mayChooseOwner ? owner : undefined,
      grants: isLimited ? grants : null,
      expiresInDays: days === '' ? null : Number(days),
    });
    open((close) => (
      <ShownOnce title={`The token ${name}`} texts={{ Token: secret }} onClose={close}>
        Set it as <code>QUORATE_TOKEN</code> for the command line, or send it as <code>Authorization: Bearer …</code> to{' '}
        <code>{new URL(apiUrl(''), location.href).href}</code>.
      </ShownOnce>
    ));
  }

  return (
    <ChangeDialog
      title="Create a token"
      action="Create"
      fields={['name', 'owner', 'expiresInDays', ...grantFields(grants)]}
      change={create}
      onClose={onClose}
    >
      <Field name="name" label="Name" helperText="What it is for." value={name} onChange={setName} autoFocus required />
      {mayChooseOwner && (
        <Field
          name="owner"
          label="Owner"
          helperText="It acts as this user."
          value={owner}
          onChange={setOwner}
          required
        />
      )}
      <NumberField
        name="expiresInDays"
        label="Days until it expires"
        helperText="Leave it empty for never."
        min={1}
        max={3650}
        value={days}
        onChange={setDays}
      />
      <Check
        label="Limit it to some roles"
        hint="A token never may more than its owner."
        checked={isLimited}
        onChange={setLimited}
      />
      {isLimited && <GrantsInput grants={grants} onChange={setGrants} />}
    </ChangeDialog>
  );
}

function expiryOf({ expiresAt }: Token): ReactElement | string {
  if (expiresAt === null) return <Muted>Never</Muted>;
  return Date.parse(expiresAt) < Date.now() ? <Tag tone="error">Expired</Tag> : formatMoment(expiresAt);
}

const columns: Column<Token>[] = [
  { label: 'Token', sort: 'name', render: ({ name }) => <strong style={{ fontWeight: 500 }}>{name}</strong> },
  { label: 'Owner', sort: 'owner', render: ({ owner }) => owner },
  { label: 'Roles', render: ({ grants }) => (grants ? <GrantTags grants={grants} /> : <Muted>Its owner’s</Muted>) },
  { label: 'Created', sort: 'createdAt', render: ({ createdAt }) => <Ago time={createdAt} /> },
  { label: 'Expires', sort: 'expiresAt', render: expiryOf },
  {
    label: 'Actions',
    align: 'right',
    render: ({ id, name }) => (
      <RowAction
        label="Revoke"
        of={name}
        dialog={(onClose) => (
          <Confirm
            title={`Revoke ${name}?`}
            action="Revoke"
            change={() => dataProvider.revokeToken(id)}
            done={`Revoked ${name}`}
            onClose={onClose}
          >
            Whatever uses this token is refused from now on.
          </Confirm>
        )}
      />
    ),
  },
];

export function TokenList(): ReactElement {
  return (
    <ResourceList
      resource="tokens"
      noun="tokens"
      columns={columns}
      sort={{ field: 'name', order: 'ASC' }}
      empty={
        <EmptyState icon={<KeyOutlined />} title="No tokens yet">
          A token lets a script, CI or the command line use the API in your name.
        </EmptyState>
      }
    />
  );
}
