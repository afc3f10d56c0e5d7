import { Alert, Button, TextField } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useNavigate } from 'react-router-dom';
import { dataProvider } from '../api/data-provider';
import { EDITING } from '../keys/KeysView';
import { FormDialog } from '../ui/FormDialog';
import { isDots, links, NO_DOTS } from '../ui/links';
import { SHARED_APP } from './context';

export function NewContextDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [app, setApp] = useState('');
  const [profile, setProfile] = useState('');
  const navigate = useNavigate();
  const context = profile.trim() ? `${app.trim()},${profile.trim()}` : app.trim();
  // The API judges the name. The context itself comes into being with its first release.
  const open = useMutation({
    mutationFn: dataProvider.getConfig,
    onSuccess: (_, name) => navigate(links.config(name), EDITING),
  });
  return (
    <FormDialog
      title="New context"
      maxWidth="xs"
      onSubmit={() => open.mutate(context)}
      onClose={onClose}
      action={
        <Button type="submit" variant="contained" disabled={!app.trim() || isDots(context)} loading={open.isPending}>
          Continue
        </Button>
      }
    >
      {open.error && <Alert severity="error">{open.error.message}</Alert>}
      <TextField
        label="App"
        value={app}
        onChange={(event) => setApp(event.target.value)}
        error={isDots(context)}
        helperText={
          isDots(context) ? NO_DOTS : `The service's name, or “${SHARED_APP}” for keys that all services share.`
        }
        autoFocus
        required
      />
      <TextField
        label="Profile"
        value={profile}
        onChange={(event) => setProfile(event.target.value)}
        helperText="Optional, such as “prod”. Its keys override the app's."
      />
    </FormDialog>
  );
}
