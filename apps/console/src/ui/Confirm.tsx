import { Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { ChangeDialog } from './ChangeDialog';

interface ConfirmProps {
  title: string;
  action: string;
  change: () => Promise<unknown>;
  done: string;
  /** By default it is shown as dangerous. */
  isSafe?: boolean;
  onClose: () => void;
  /** What will follow from it. */
  children: ReactNode;
}

export function Confirm({ change, done, isSafe, children, ...dialog }: ConfirmProps): ReactElement {
  return (
    <ChangeDialog {...dialog} color={isSafe ? 'primary' : 'error'} change={() => change().then(() => done)}>
      <Typography color="textSecondary">{children}</Typography>
    </ChangeDialog>
  );
}
