import { Alert, Button, Dialog, DialogActions, DialogContent, DialogTitle, Stack } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useMay } from '../access/identity';
import type { Published } from '../api/config-api';
import { dataProvider } from '../api/data-provider';
import { scopeOf } from '../config/context';
import type { Closable } from '../ui/dialogs';
import { CodeBlock, Muted } from '../ui/fields';
import { CopyBlock } from '../ui/ShownOnce';

interface ValueDialogProps extends Closable {
  context: string;
  published: Published;
  shownKey: string;
}

/** A whole value, for reading. A secret is shown only on request, and forgotten when the dialog closes. */
export function ValueDialog({ context, published, shownKey, onClose }: ValueDialogProps): ReactElement {
  const mayReveal = useMay()('config:reveal', scopeOf(context));
  const reveal = useMutation({ mutationFn: () => dataProvider.reveal(context, shownKey), gcTime: 0 });
  const isMasked = published.secretKeys.has(shownKey) && !reveal.data;
  const value = reveal.data?.value ?? published.values.get(shownKey) ?? '';
  return (
    <Dialog open maxWidth={value.includes('\n') ? 'md' : 'sm'} onClose={onClose}>
      <DialogTitle>{shownKey}</DialogTitle>
      <DialogContent>
        <Stack spacing={1.5}>
          {reveal.error && <Alert severity="error">{reveal.error.message}</Alert>}
          {isMasked ? <CodeBlock>{value}</CodeBlock> : <CopyBlock label="Value" text={value} />}
          {isMasked && (
            <Muted>
              This value is secret.{' '}
              {mayReveal ? 'The audit log records that you revealed it.' : 'An approver can reveal it.'}
            </Muted>
          )}
        </Stack>
      </DialogContent>
      <DialogActions>
        <Button color="inherit" onClick={onClose}>
          Close
        </Button>
        {isMasked && mayReveal && (
          <Button variant="contained" loading={reveal.isPending} onClick={() => reveal.mutate()}>
            Reveal
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
