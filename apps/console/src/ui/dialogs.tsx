import { Button, type ButtonProps } from '@mui/material';
import { createContext, Fragment, use, useCallback, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { useLocation } from 'react-router-dom';
import { RowButton } from './RecordTable';

export type DialogOf = (onClose: () => void) => ReactNode;

export interface Closable {
  onClose: () => void;
}

const OpenContext = createContext<(dialog: DialogOf) => void>(() => undefined);

/** Holds the one open dialog apart from what opened it, so that a live update which drops a row closes no form. */
export function DialogHost({ children }: { children: ReactNode }): ReactElement {
  const [opened, setOpened] = useState<{ id: number; dialog: DialogOf }>();
  const count = useRef(0);
  const open = useCallback((dialog: DialogOf) => setOpened({ id: ++count.current, dialog }), []);
  const { pathname } = useLocation();
  const [page, setPage] = useState(pathname);
  if (page !== pathname) {
    setPage(pathname);
    setOpened(undefined);
  }
  // A dialog that has opened its successor must not close that one too.
  const close = (): void => setOpened((current) => (current === opened ? undefined : current));
  return (
    <OpenContext value={open}>
      {children}
      {opened && <Fragment key={opened.id}>{opened.dialog(close)}</Fragment>}
    </OpenContext>
  );
}

export const useOpenDialog = (): ((dialog: DialogOf) => void) => use(OpenContext);

export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: DialogOf }): ReactElement {
  const open = useOpenDialog();
  return <Button variant="outlined" {...button} onClick={() => open(dialog)} />;
}

/** A row's button. `of` names the row, for those who cannot see which one it is in. */
export function RowAction({ label, of, dialog }: { label: string; of: string; dialog: DialogOf }): ReactElement {
  const open = useOpenDialog();
  return (
    <RowButton aria-label={`${label} ${of}`} onClick={() => open(dialog)}>
      {label}
    </RowButton>
  );
}
