import { Card } from '@mui/material';
import type { Identity } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { dataProvider } from '../api/data-provider';
import { ChangeDialog, Field } from '../ui/ChangeDialog';
import { DialogButton, type Closable } from '../ui/dialogs';
import { Facts } from '../ui/fields';
import { Page } from '../ui/Page';
import { GrantTags } from './grants';
import { useIdentity } from './identity';
import { NewPasswordField } from './NewPasswordField';

const methodNames: Record<Identity['method'], string> = {
  password: 'A password',
  oidc: 'Single sign-on',
  token: 'A token',
};

function PasswordDialog({ onClose }: Closable): ReactElement {
  const [currentPassword, setCurrent] = useState('');
  const [newPassword, setNew] = useState('');
  const [repeated, setRepeated] = useState('');
  const isMistyped = !newPassword.startsWith(repeated);
  return (
    <ChangeDialog
      title="Change your password"
      action="Change"
      maxWidth="xs"
      fields={['currentPassword', 'newPassword']}
      disabled={repeated !== newPassword}
      change={() => dataProvider.changePassword({ currentPassword, newPassword }).then(() => 'Changed your password')}
      onClose={onClose}
    >
      <Field
        name="currentPassword"
        label="Current password"
        type="password"
        autoComplete="current-password"
        value={currentPassword}
        onChange={setCurrent}
        autoFocus
        required
      />
      <NewPasswordField
        name="newPassword"
        label="New password"
        hint="Your other browsers are signed out."
        value={newPassword}
        onChange={setNew}
        required
      />
      <NewPasswordField
        name="repeated"
        label="Repeat it"
        value={repeated}
        onChange={setRepeated}
        error={isMistyped}
        helperText={isMistyped && 'It differs from the new password.'}
        required
      />
    </ChangeDialog>
  );
}

export function AccountPage(): ReactElement {
  const { username, method, grants } = useIdentity();
  return (
    <Page
      title="Your account"
      actions={
        method === 'password' && (
          <DialogButton dialog={(onClose) => <PasswordDialog onClose={onClose} />}>Change password</DialogButton>
        )
      }
    >
      <Card>
        <Facts
          facts={{
            Username: username,
            'Signed in with': methodNames[method],
            Roles: <GrantTags grants={grants} />,
            Tokens: <Link to="/access/tokens">Manage your tokens</Link>,
          }}
        />
      </Card>
    </Page>
  );
}
