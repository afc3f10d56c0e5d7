import { Alert } from '@mui/material';
import { useCallback } from 'react';
import { useNotify } from 'react-admin';

export function useToast(): (text: string, severity?: 'success' | 'error') => void {
  const notify = useNotify();
  return useCallback(
    (text, severity = 'success') =>
      // As an element, the users' names in it are not taken for a message template.
      notify(
        <Alert severity={severity} variant="filled">
          {text}
        </Alert>,
      ),
    [notify],
  );
}
