import { Button, Dialog, DialogActions, DialogContent, DialogTitle, Stack, type DialogProps } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

interface FormDialogProps {
  title: string;
  /** The button that submits. */
  action: ReactNode;
  /** Stays in view while the content scrolls. */
  footer?: ReactNode;
  maxWidth?: DialogProps['maxWidth'];
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog(props: FormDialogProps): ReactElement {
  const { title, action, footer, maxWidth, onSubmit, onClose, children } = props;
  return (
    // Neither a stray click beside it, nor an Escape that an editor took, may throw away what was typed.
    <Dialog
      open
      maxWidth={maxWidth}
      onClose={(event: Event, reason) => reason === 'escapeKeyDown' && !event.defaultPrevented && onClose()}
    >
      <Stack
        component="form"
        sx={{ minHeight: 0 }}
        onSubmit={(event) => {
          event.preventDefault();
          // React passes an event through a portal, to the form of a dialog below this one.
          event.stopPropagation();
          onSubmit();
        }}
      >
        <DialogTitle>{title}</DialogTitle>
        <DialogContent tabIndex={footer ? 0 : undefined} sx={{ outlineOffset: -2 }}>
          <Stack spacing={2.5} sx={{ pt: 1 }}>
            {children}
          </Stack>
        </DialogContent>
        {footer && (
          <Stack spacing={2} sx={{ px: 3, pt: 2.5, pb: 1, borderTop: 1, borderColor: 'divider' }}>
            {footer}
          </Stack>
        )}
        <DialogActions>
          <Button color="inherit" onClick={onClose}>
            Cancel
          </Button>
          {action}
        </DialogActions>
      </Stack>
    </Dialog>
  );
}
