import { Alert, Typography } from '@mui/material';
import type { Instance, MAX_WEIGHT, Override, OverrideChange } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement, type ReactNode } from 'react';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { ChangeDialog, Field, NumberField } from '../ui/ChangeDialog';
import { nameOf } from './cells';

const HEAVIEST: typeof MAX_WEIGHT = 10_000;

export interface InstanceDialogProps {
  instance: Instance;
  onClose: () => void;
}

interface OverrideDialogProps {
  of: { service: string; id: string };
  title: string;
  action: string;
  change: Omit<OverrideChange, 'reason'>;
  done: string;
  /** Whether the reason is the form's first input. */
  focusReason?: boolean;
  onClose: () => void;
  children: ReactNode;
}

function OverrideDialog({
  of,
  change,
  done,
  focusReason = true,
  children,
  ...dialog
}: OverrideDialogProps): ReactElement {
  const [reason, setReason] = useState('');
  return (
    <ChangeDialog
      {...dialog}
      fields={['reason', 'weight']}
      disabled={!reason.trim()}
      change={() => dataProvider.override(of.service, of.id, { ...change, reason }).then(() => done)}
    >
      {children}
      <Field
        name="reason"
        label="Reason"
        value={reason}
        onChange={setReason}
        helperText="Others will read it here and in the audit log."
        autoFocus={focusReason}
        required
      />
    </ChangeDialog>
  );
}

export function DrainDialog({ instance, onClose }: InstanceDialogProps): ReactElement {
  const name = nameOf(instance);
  const service = useQuery(reads.service(instance.service)).data;
  const status = useQuery(reads.instance(instance.service, instance.id)).data?.status;
  return (
    <OverrideDialog
      of={instance}
      title={`Drain ${name}`}
      action="Drain"
      change={{ drained: true }}
      done={`Drained ${name}`}
      onClose={onClose}
    >
      <Typography color="textSecondary">
        Consumers of {instance.service} stop picking it, and it keeps running. The drain holds until you lift it, also
        if the instance registers again under the same id.
      </Typography>
      {status === 'up' && service?.up === 1 && (
        <Alert severity="warning">This is the only instance of {instance.service} that is up.</Alert>
      )}
    </OverrideDialog>
  );
}

export function UndrainDialog({ instance, onClose }: InstanceDialogProps): ReactElement {
  const name = nameOf(instance);
  const { override } = instance;
  return (
    <OverrideDialog
      of={instance}
      title={`Undrain ${name}`}
      action="Undrain"
      change={{ drained: false }}
      done={`Lifted the drain of ${name}`}
      onClose={onClose}
    >
      <Typography color="textSecondary" sx={{ overflowWrap: 'anywhere' }}>
        Consumers of {instance.service} pick it again, if it is healthy.
        {override && ` It was drained by ${override.author}: “${override.reason}”`}
      </Typography>
    </OverrideDialog>
  );
}

export function WeightDialog({ instance, onClose }: InstanceDialogProps): ReactElement {
  const name = nameOf(instance);
  const isSet = typeof instance.override?.weight === 'number';
  const [typed, setTyped] = useState(String(instance.weight));
  const weight = typed === '' ? null : Number(typed);
  return (
    <OverrideDialog
      of={instance}
      title={`Set the weight of ${name}`}
      action="Set weight"
      change={{ weight }}
      done={weight === null ? `${name} has its own weight again` : `Set the weight of ${name} to ${weight}`}
      focusReason={false}
      onClose={onClose}
    >
      <Typography color="textSecondary">
        Its share of the calls, relative to the other instances of {instance.service}. The SDK&apos;s pickers follow it.
      </Typography>
      <NumberField
        name="weight"
        label="Weight"
        min={0}
        max={HEAVIEST}
        value={typed}
        onChange={setTyped}
        onFocus={(event) => event.target.select()}
        helperText={
          isSet
            ? 'Leave it empty to return to the weight that it registered with.'
            : `It registered with ${instance.weight}.`
        }
        required={!isSet}
        autoFocus
      />
    </OverrideDialog>
  );
}

export function LiftDialog({ override, onClose }: { override: Override; onClose: () => void }): ReactElement {
  return (
    <OverrideDialog
      of={override}
      title={`Lift the override of ${override.id}`}
      action="Lift"
      change={{ drained: false, weight: null }}
      done={`Lifted the override of ${override.id}`}
      onClose={onClose}
    >
      <Typography color="textSecondary">An instance with this id will take calls, at its own weight.</Typography>
    </OverrideDialog>
  );
}
