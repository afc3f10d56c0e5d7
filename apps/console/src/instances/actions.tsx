import { Button, Menu, MenuItem } from '@mui/material';
import type { Instance } from '@quorate/contract';
import { createContext, use, useState, type ComponentType, type ReactElement, type ReactNode } from 'react';
import { useMayChangeService } from '../access/identity';
import { None } from '../ui/fields';
import { RowButton } from '../ui/RecordTable';
import { nameOf } from './cells';
import { DrainDialog, UndrainDialog, WeightDialog, type InstanceDialogProps } from './OverrideDialogs';
import { EditDialog, RemoveDialog } from './PersistentDialogs';

interface Action {
  label: string;
  Dialog: ComponentType<InstanceDialogProps>;
}

/** The first is the one that an operator most often wants. */
function actionsOf({ override, persistent, flavour }: Instance): Action[] {
  const actions = [
    override?.drained ? { label: 'Undrain', Dialog: UndrainDialog } : { label: 'Drain', Dialog: DrainDialog },
    { label: 'Set weight', Dialog: WeightDialog },
  ];
  // Another tool's registration holds more than the form does.
  if (persistent && flavour === 'spring') actions.push({ label: 'Edit', Dialog: EditDialog });
  if (persistent) actions.push({ label: 'Remove', Dialog: RemoveDialog });
  return actions;
}

type Opened = { instance: Instance } & ({ action: Action } | { menuAt: DOMRect });

const OpenContext = createContext<(opened: Opened) => void>(() => undefined);

/** Holds the menus and forms of the instances within it, so that a live update which drops a row closes none. */
export function InstanceActions({ children }: { children: ReactNode }): ReactElement {
  const [opened, open] = useState<Opened>();
  const close = (): void => open(undefined);
  return (
    <OpenContext value={open}>
      {children}
      {opened && 'action' in opened && <opened.action.Dialog instance={opened.instance} onClose={close} />}
      {opened && 'menuAt' in opened && (
        <Menu
          open
          onClose={close}
          anchorReference="anchorPosition"
          anchorPosition={{ top: opened.menuAt.bottom + 4, left: opened.menuAt.right }}
          transformOrigin={{ vertical: 'top', horizontal: 'right' }}
        >
          {actionsOf(opened.instance)
            .slice(1)
            .map((action) => (
              <MenuItem key={action.label} onClick={() => open({ instance: opened.instance, action })}>
                {action.label}
              </MenuItem>
            ))}
        </Menu>
      )}
    </OpenContext>
  );
}

export function RowActions({ instance }: { instance: Instance }): ReactElement {
  const open = use(OpenContext);
  if (!useMayChangeService(instance.service)) return <None />;
  const [action] = actionsOf(instance);
  const name = nameOf(instance);
  return (
    <>
      <RowButton aria-label={`${action.label} ${name}`} onClick={() => open({ instance, action })}>
        {action.label}
      </RowButton>
      <RowButton
        aria-label={`More for ${name}`}
        aria-haspopup="menu"
        onClick={(event) => open({ instance, menuAt: event.currentTarget.getBoundingClientRect() })}
      >
        ···
      </RowButton>
    </>
  );
}

export function PageActions({ instance }: { instance: Instance }): ReactElement[] {
  const open = use(OpenContext);
  if (!useMayChangeService(instance.service)) return [];
  return actionsOf(instance).map((action, index) => (
    <Button key={index} variant={index === 0 ? 'contained' : 'outlined'} onClick={() => open({ instance, action })}>
      {action.label}
    </Button>
  ));
}
