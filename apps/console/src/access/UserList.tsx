import { Alert } from '@mui/material';
import type { User } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { dataProvider } from '../api/data-provider';
import { ChangeDialog, Field } from '../ui/ChangeDialog';
import { Check } from '../ui/Check';
import { Confirm } from '../ui/Confirm';
import { RowAction, type Closable } from '../ui/dialogs';
import { Ago, Cluster, Detail, Tag } from '../ui/fields';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { grantFields, GrantsInput, GrantTags, VIEWER } from './grants';
import { useIdentity } from './identity';
import { NewPasswordField } from './NewPasswordField';

export function NewUserDialog({ onClose }: Closable): ReactElement {
  const [username, setUsername] = useState('');
  const [password, setPassword] = useState('');
  const [grants, setGrants] = useState([VIEWER]);
  const add = async (): Promise<string> =>
    `Added ${(await dataProvider.addUser({ username, password: password || undefined, grants })).username}`;
  return (
    <ChangeDialog
      title="Add a user"
      action="Add"
      fields={['username', 'password', ...grantFields(grants)]}
      change={add}
      onClose={onClose}
    >
      <Field name="username" label="Username" value={username} onChange={setUsername} autoFocus required />
      <NewPasswordField
        name="password"
        label="Password"
        hint="Leave it empty for an account that only has tokens."
        value={password}
        onChange={setPassword}
      />
      <GrantsInput grants={grants} onChange={setGrants} />
    </ChangeDialog>
  );
}

function EditUserDialog({ user, onClose }: { user: User } & Closable): ReactElement {
  const [password, setPassword] = useState('');
  const [grants, setGrants] = useState(user.grants);
  const [disabled, setDisabled] = useState(user.disabled);
  const isSelf = useIdentity().username === user.username;
  const change = { version: user.version, password: password || undefined, ...(!user.builtIn && { grants, disabled }) };
  return (
    <ChangeDialog
      title={`Edit ${user.username}`}
      action="Save"
      fields={['password', ...grantFields(grants)]}
      change={() => dataProvider.changeUser(user.username, change).then(() => `Saved ${user.username}`)}
      onClose={onClose}
    >
      {user.builtIn && <Alert severity="info">This user always keeps its role, so that someone can get in.</Alert>}
      {isSelf && !user.builtIn && (
        <Alert severity="warning">This is you. What you take away here, you lose at once.</Alert>
      )}
      {!user.builtIn && <GrantsInput grants={grants} onChange={setGrants} />}
      {user.source === 'local' && (
        <NewPasswordField
          name="password"
          label="New password"
          hint="Leave it empty to keep the present one. A new one signs the user out."
          value={password}
          onChange={setPassword}
        />
      )}
      {!user.builtIn && (
        <Check label="Disabled" hint="Its logins and tokens stop working." checked={disabled} onChange={setDisabled} />
      )}
    </ChangeDialog>
  );
}

function Actions({ user }: { user: User }): ReactElement {
  const { username } = user;
  return (
    <>
      <RowAction label="Edit" of={username} dialog={(onClose) => <EditUserDialog user={user} onClose={onClose} />} />
      {!user.builtIn && (
        <RowAction
          label="Delete"
          of={username}
          dialog={(onClose) => (
            <Confirm
              title={`Delete ${username}?`}
              action="Delete"
              change={() => dataProvider.deleteUser(username)}
              done={`Deleted ${username}`}
              onClose={onClose}
            >
              Its logins and tokens stop working at once. What it did stays in the audit log.
              {user.source === 'oidc' && ' It can come back through single sign-on: to keep it out, disable it.'}
            </Confirm>
          )}
        />
      )}
    </>
  );
}

const columns: Column<User>[] = [
  {
    label: 'User',
    sort: 'username',
    render: ({ username, disabled }) => (
      <Cluster sx={{ fontWeight: 500 }}>
        {username}
        {disabled && <Tag tone="error">Disabled</Tag>}
      </Cluster>
    ),
  },
  {
    label: 'Roles',
    render: ({ grants, groupGrants }) => (
      <>
        <GrantTags grants={[...grants, ...groupGrants]} />
        {groupGrants.length > 0 && <Detail>{groupGrants.length} from its groups at the provider</Detail>}
      </>
    ),
  },
  {
    label: 'Signs in with',
    sort: 'source',
    render: ({ source, hasPassword }) =>
      source === 'oidc' ? 'Single sign-on' : hasPassword ? 'Password' : 'Tokens only',
  },
  { label: 'Added', sort: 'createdAt', render: ({ createdAt }) => <Ago time={createdAt} /> },
  { label: 'Actions', align: 'right', render: (user) => <Actions user={user} /> },
];

export function UserList(): ReactElement {
  return (
    <ResourceList
      resource="users"
      noun="users"
      columns={columns}
      sort={{ field: 'username', order: 'ASC' }}
      empty={null}
    />
  );
}
