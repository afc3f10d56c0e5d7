import { Alert, type AlertColor } from '@mui/material';
import type { ReactElement } from 'react';

/** The API's own sentences about what is on the page. */
export function Notes({ notes, severity = 'info' }: { notes?: string[]; severity?: AlertColor }): ReactElement[] {
  return (notes ?? []).map((note) => (
    <Alert key={note} severity={severity} role="note">
      {note}
    </Alert>
  ));
}
