import Add from '@mui/icons-material/Add';
import Close from '@mui/icons-material/Close';
import { Alert, AlertTitle, Box, Button, Card, IconButton, TextField } from '@mui/material';
import type { AclEntry, AclInput, AclPermission, AclPreview } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { dataProvider } from '../api/data-provider';
import { ChangeDialog, Field } from '../ui/ChangeDialog';
import { Check } from '../ui/Check';
import type { Closable } from '../ui/dialogs';
import { Cluster, Tag } from '../ui/fields';

const PERMISSIONS: AclPermission[] = ['read', 'write', 'create', 'delete', 'admin'];

/** What each scheme calls its id. */
const idLabels: Record<string, string | undefined> = {
  world: undefined,
  ip: 'Address or network',
  digest: 'User',
  x509: 'Subject',
  sasl: 'Principal',
};

interface EntryProps {
  index: number;
  entry: AclInput;
  onChange: (entry: AclInput) => void;
  onRemove: () => void;
}

function Who({ index, entry, onChange }: Omit<EntryProps, 'onRemove'>): ReactElement {
  const { scheme, id, permissions } = entry;
  // Its password is unknown here, so it can be kept or removed, but not renamed.
  if (entry.ref || entry.platform || !(scheme in idLabels)) {
    return (
      <Cluster sx={{ flex: 1, minHeight: 36 }}>
        {id && <code>{`${scheme}:${id}`}</code>}
        {entry.platform && <Tag tone="primary">The platform</Tag>}
      </Cluster>
    );
  }
  const idLabel = idLabels[scheme];
  return (
    <Box sx={{ display: 'flex', flex: 1, gap: 1 }}>
      <TextField
        select
        label="Scheme"
        value={scheme}
        onChange={({ target: { value } }) =>
          onChange({ scheme: value, id: value === 'world' ? 'anyone' : '', permissions })
        }
        slotProps={{ select: { native: true } }}
        sx={{ flex: '0 0 150px' }}
      >
        {Object.keys(idLabels).map((one) => (
          <option key={one} value={one}>
            {one === 'world' ? 'world:anyone' : one}
          </option>
        ))}
      </TextField>
      {idLabel && (
        <Field
          name={`acl.${index}.id`}
          label={idLabel}
          value={id}
          onChange={(text) => onChange({ ...entry, id: text })}
          required
        />
      )}
      {scheme === 'digest' && (
        <Field
          name={`acl.${index}.password`}
          label="Password"
          type="password"
          autoComplete="new-password"
          helperText="Or give the user as user:hash."
          value={entry.password ?? ''}
          onChange={(text) => onChange({ ...entry, password: text || undefined })}
        />
      )}
    </Box>
  );
}

function Entry({ onRemove, ...props }: EntryProps): ReactElement {
  const { entry, onChange } = props;
  const toggle = (toggled: AclPermission, isOn: boolean): void =>
    onChange({
      ...entry,
      permissions: PERMISSIONS.filter((one) => (one === toggled ? isOn : entry.permissions.includes(one))),
    });
  return (
    <Card role="group" aria-label={`Entry ${props.index + 1}`} sx={{ p: 1.5, pl: 2, flex: 'none' }}>
      <Box sx={{ display: 'flex', alignItems: 'flex-start', gap: 1 }}>
        <Who {...props} />
        <IconButton aria-label="Remove this entry" onClick={onRemove}>
          <Close fontSize="small" />
        </IconButton>
      </Box>
      <Cluster as="div" sx={{ mt: 1 }}>
        {PERMISSIONS.map((one) => (
          <Check
            key={one}
            label={one}
            checked={entry.permissions.includes(one)}
            onChange={(isOn) => toggle(one, isOn)}
          />
        ))}
      </Cluster>
    </Card>
  );
}

interface AclDialogProps extends Closable {
  path: string;
  acl: AclEntry[];
  aversion: number;
}

/** A change that costs someone access, or opens the znode to anyone, is saved only after its warning was shown. */
export function AclDialog({ path, aversion, onClose, ...props }: AclDialogProps): ReactElement {
  const [acl, setAcl] = useState<AclInput[]>(props.acl);
  const [warned, setWarned] = useState<{ acl: AclInput[]; preview: AclPreview; force: boolean }>();
  const { preview, force = false } = warned?.acl === acl ? warned : {};

  async function save(): Promise<string | false> {
    const change = { path, acl, aversion, force };
    if (!preview) {
      const found = await dataProvider.previewAcl(change);
      if (found.locksOut || found.warnings.length > 0) {
        setWarned({ acl, preview: found, force: false });
        return false;
      }
    }
    await dataProvider.setAcl(change);
    return `Saved the ACL of ${path}`;
  }

  const warning = preview && (
    <Alert severity={preview.locksOut ? 'error' : 'warning'}>
      <AlertTitle>{preview.locksOut ? 'This locks the console out' : 'Before you save'}</AlertTitle>
      {preview.warnings.map((text) => (
        <div key={text}>{text}</div>
      ))}
      {preview.locksOut && (
        <Check
          label="I know that the console cannot undo this"
          checked={force}
          onChange={(isOn) => setWarned({ acl, preview, force: isOn })}
        />
      )}
    </Alert>
  );
  return (
    <ChangeDialog
      title={`The ACL of ${path}`}
      action={preview ? 'Save anyway' : 'Save'}
      color={preview?.locksOut ? 'error' : undefined}
      disabled={acl.length === 0 || (preview?.locksOut && !force)}
      footer={warning}
      change={save}
      onClose={onClose}
    >
      {acl.map((entry, index) => (
        <Entry
          key={index}
          index={index}
          entry={entry}
          onChange={(changed) => setAcl(acl.with(index, changed))}
          onRemove={() => setAcl(acl.toSpliced(index, 1))}
        />
      ))}
      <Cluster>
        <Button startIcon={<Add />} onClick={() => setAcl([...acl, { scheme: 'ip', id: '', permissions: ['read'] }])}>
          Add an entry
        </Button>
        {!acl.some(({ platform }) => platform) && (
          <Button
            startIcon={<Add />}
            onClick={() => setAcl([...acl, { scheme: 'digest', id: '', platform: true, permissions: PERMISSIONS }])}
          >
            Add the platform
          </Button>
        )}
      </Cluster>
    </ChangeDialog>
  );
}
