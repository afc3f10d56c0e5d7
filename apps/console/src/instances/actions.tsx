import { Menu, MenuItem } from '@mui/material';
import type { Instance } from '@quorate/contract';
import type { ComponentType, ReactElement } from 'react';
import { useMayChangeService } from '../access/identity';
import { DialogButton, RowAction, useOpenDialog, type DialogOf } from '../ui/dialogs';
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

const dialogOf =
  ({ Dialog }: Action, instance: Instance): DialogOf =>
  (onClose) => <Dialog instance={instance} onClose={onClose} />;

function MoreMenu({ instance, at, onClose }: InstanceDialogProps & { at: DOMRect }): ReactElement {
  const open = useOpenDialog();
  return (
    <Menu
      open
      onClose={onClose}
      anchorReference="anchorPosition"
      anchorPosition={{ top: at.bottom + 4, left: at.right }}
      transformOrigin={{ vertical: 'top', horizontal: 'right' }}
    >
      {actionsOf(instance)
        .slice(1)
        .map((action) => (
          <MenuItem key={action.label} onClick={() => open(dialogOf(action, instance))}>
            {action.label}
          </MenuItem>
        ))}
    </Menu>
  );
}

export function RowActions({ instance }: { instance: Instance }): ReactElement {
  const open = useOpenDialog();
  if (!useMayChangeService(instance.service)) return <None />;
  const [action] = actionsOf(instance);
  const name = nameOf(instance);
  const showMore = (at: DOMRect): void => open((onClose) => <MoreMenu instance={instance} at={at} onClose={onClose} />);
  return (
    <>
      <RowAction label={action.label} of={name} dialog={dialogOf(action, instance)} />
      <RowButton
        aria-label={`More for ${name}`}
        aria-haspopup="menu"
        onClick={(event) => showMore(event.currentTarget.getBoundingClientRect())}
      >
        ···
      </RowButton>
    </>
  );
}

export function PageActions({ instance }: { instance: Instance }): ReactElement[] {
  if (!useMayChangeService(instance.service)) return [];
  return actionsOf(instance).map((action, index) => (
    <DialogButton key={index} variant={index === 0 ? 'contained' : 'outlined'} dialog={dialogOf(action, instance)}>
      {action.label}
    </DialogButton>
  ));
}
