import { Alert, Box, Button, Card, Divider, Stack, TextField, Typography } from '@mui/material';
import type { LoginMethods } from '@quorate/contract';
import { useEffect, useState, type ReactElement, type SyntheticEvent } from 'react';
import { useLogin } from 'react-admin';
import { useSearchParams } from 'react-router-dom';
import { dataProvider } from '../api/data-provider';
import { apiUrl } from '../api/http';
import { Logo } from './Logo';
import { INK } from './theme';

export function LoginPage(): ReactElement {
  const login = useLogin();
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<Error>();
  const [oidc, setOidc] = useState<LoginMethods['oidc']>(null);
  const oidcFault = useSearchParams()[0].get('error');
  useEffect(() => {
    // Not through the cache of queries, which react-admin clears as it shows this page.
    dataProvider.getLoginMethods().then((methods) => setOidc(methods.oidc), setError);
    document.title = 'Sign in · Quorate';
  }, []);

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setPending(true);
    login({ username: (form.get('username') as string).trim(), password: form.get('password') })
      .catch(setError)
      .finally(() => setPending(false));
  }

  return (
    <Box
      component="main"
      sx={{ minHeight: '100vh', display: 'grid', placeItems: 'center', p: 2, bgcolor: INK.surface }}
    >
      <Stack spacing={3} sx={{ width: '100%', maxWidth: 380, alignItems: 'center', pb: 8 }}>
        <Logo size={40} />
        <Card sx={{ width: '100%', p: 3.5 }}>
          <Stack component="form" spacing={2.5} onSubmit={submit}>
            <Typography variant="h1">Sign in</Typography>
            {(error ?? oidcFault) && <Alert severity="error">{error?.message ?? oidcFault}</Alert>}
            <TextField name="username" label="Username" autoComplete="username" autoFocus required />
            <TextField name="password" label="Password" type="password" autoComplete="current-password" required />
            <Button type="submit" variant="contained" size="large" loading={isPending}>
              Sign in
            </Button>
            {oidc && (
              <>
                <Divider sx={{ color: 'text.secondary' }}>or</Divider>
                <Button variant="outlined" size="large" href={apiUrl('/auth/oidc/start')} sx={{ whiteSpace: 'normal' }}>
                  Continue with {oidc.label}
                </Button>
              </>
            )}
          </Stack>
        </Card>
        <Typography sx={{ color: INK.muted, textAlign: 'center' }}>
          The first time it runs, <code>quorate start</code> prints the password of the user <code>admin</code>.
        </Typography>
      </Stack>
    </Box>
  );
}
