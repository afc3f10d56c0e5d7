import Add from '@mui/icons-material/Add';
import { Box, Checkbox, FormControlLabel, Typography } from '@mui/material';
import type { Instance, InstanceFields } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { useNavigate } from 'react-router-dom';
import { useMayChangeService } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { ChangeDialog, Field, NumberField } from '../ui/ChangeDialog';
import { DialogButton } from '../ui/dialogs';
import { isDots, links, NO_DOTS } from '../ui/links';
import { nameOf } from './cells';
import { faultOf, metadataOf, pairsOf, STATUS_KEY } from './metadata';
import { MetadataInput } from './MetadataInput';
import type { InstanceDialogProps } from './OverrideDialogs';

interface InstanceForm {
  inputs: ReactElement;
  fields: InstanceFields;
  isSound: boolean;
}

function useInstanceForm(initial: Instance | undefined, autoFocus: boolean): InstanceForm {
  const [address, setAddress] = useState(initial?.address ?? '');
  const [port, setPort] = useState(String(initial?.port ?? ''));
  const [secure, setSecure] = useState(initial?.secure ?? false);
  const [pairs, setPairs] = useState(pairsOf(initial?.metadata ?? {}));
  // The form hides this key, but an instance that was registered as out of service must stay so.
  const ownStatus = initial?.cause === 'self' ? [{ key: STATUS_KEY, value: initial.metadata[STATUS_KEY] }] : [];
  const inputs = (
    <>
      <Box sx={{ display: 'grid', gridTemplateColumns: '1fr 110px auto', alignItems: 'start', gap: 1.5 }}>
        <Field
          name="address"
          label="Address"
          value={address}
          onChange={setAddress}
          helperText="A host name or an IP address."
          autoFocus={autoFocus}
          required
        />
        <NumberField name="port" label="Port" min={1} max={0xffff} whole value={port} onChange={setPort} required />
        <FormControlLabel
          label="TLS"
          control={<Checkbox size="small" checked={secure} onChange={(_, checked) => setSecure(checked)} />}
          sx={{ m: 0 }}
        />
      </Box>
      <MetadataInput pairs={pairs} onChange={setPairs} />
    </>
  );
  return {
    inputs,
    fields: { address, port: Number(port), secure, metadata: metadataOf([...pairs, ...ownStatus]) },
    isSound: pairs.every((_, index) => faultOf(pairs, index) === undefined),
  };
}

function AddDialog({ service: given, onClose }: { service?: string; onClose: () => void }): ReactElement {
  const [typedService, setService] = useState('');
  const [id, setId] = useState('');
  const form = useInstanceForm(undefined, given !== undefined);
  const navigate = useNavigate();
  const service = given ?? typedService.trim();
  async function add(): Promise<string> {
    const added = await dataProvider.addInstance(service, { ...form.fields, id: id.trim() || undefined });
    await navigate(links.service(service));
    return `Added ${nameOf(added)}`;
  }
  return (
    <ChangeDialog
      title={given ? `Add a persistent instance to ${given}` : 'Add a persistent instance'}
      action="Add"
      fields={['address', 'port', 'id']}
      disabled={!form.isSound || service === '' || isDots(service)}
      change={add}
      onClose={onClose}
    >
      <Typography color="textSecondary">
        For something that cannot register itself, such as a database. It stays until you remove it, and only a health
        check can tell that it is down.
      </Typography>
      {given === undefined && (
        <Field
          name="service"
          label="Service"
          value={typedService}
          onChange={setService}
          error={isDots(service)}
          helperText={isDots(service) ? NO_DOTS : 'A new name, or an existing one.'}
          autoFocus
          required
        />
      )}
      {form.inputs}
      <Field
        name="id"
        label="Id"
        value={id}
        onChange={setId}
        helperText="Optional. By default, its address and port."
      />
    </ChangeDialog>
  );
}

/** Without a service, the form asks for one. */
export function AddInstanceButton({ service }: { service?: string }): ReactElement | null {
  if (!useMayChangeService(service)) return null;
  return (
    <DialogButton startIcon={<Add />} dialog={(onClose) => <AddDialog service={service} onClose={onClose} />}>
      Add an instance
    </DialogButton>
  );
}

export function EditDialog({ instance, onClose }: InstanceDialogProps): ReactElement {
  const { service, id } = instance;
  const form = useInstanceForm(instance, true);
  return (
    <ChangeDialog
      title={`Edit ${nameOf(instance)}`}
      action="Save"
      fields={['address', 'port']}
      disabled={!form.isSound}
      change={async () => `Saved ${nameOf(await dataProvider.editInstance(service, id, form.fields))}`}
      onClose={onClose}
    >
      {form.inputs}
    </ChangeDialog>
  );
}

export function RemoveDialog({ instance, onClose }: InstanceDialogProps): ReactElement {
  const { service, id } = instance;
  const name = nameOf(instance);
  return (
    <ChangeDialog
      title={`Remove ${name}`}
      action="Remove"
      color="error"
      change={() => dataProvider.removeInstance(service, id).then(() => `Removed ${name}`)}
      onClose={onClose}
    >
      <Typography color="textSecondary">
        It leaves {service} at once, and does not come back by itself. To stop its calls for a while, drain it instead.
      </Typography>
    </ChangeDialog>
  );
}
