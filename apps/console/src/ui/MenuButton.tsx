import ExpandMore from '@mui/icons-material/ExpandMore';
import { Button, Menu } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';

export function MenuButton({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const [anchor, setAnchor] = useState<Element>();
  const close = (): void => setAnchor(undefined);
  return (
    <>
      <Button
        variant="outlined"
        aria-haspopup="menu"
        endIcon={<ExpandMore />}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        {label}
      </Button>
      {anchor && (
        <Menu open anchorEl={anchor} onClose={close} onClick={close}>
          {children}
        </Menu>
      )}
    </>
  );
}
