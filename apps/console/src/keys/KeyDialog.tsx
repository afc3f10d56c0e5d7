import { Alert, Box, Button, TextField, Typography } from '@mui/material';
import { SECRET_MASK } from '@quorate/contract';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { Published } from '../api/config-api';
import { Check } from '../ui/Check';
import { Cluster, CodeBlock } from '../ui/fields';
import { FormDialog } from '../ui/FormDialog';
import { changeDraft } from './change-draft';
import { withLineBreaksOf, type Edits } from './draft';
import { codeInput, ValueField } from './ValueField';

interface KeyDialogProps {
  context: string;
  published: Published;
  edits: Edits;
  /** Undefined to add a key, whose name then starts as `prefix`. */
  editedKey?: string;
  prefix: string;
  onSaved: (key: string) => void;
  onClose: () => void;
}

export function KeyDialog({ context, editedKey, prefix, onSaved, onClose, ...props }: KeyDialogProps): ReactElement {
  // All as the user saw it. A release that arrives while they type must show up as a conflict.
  const [{ published, edits }] = useState(props);
  const edit = editedKey === undefined ? undefined : edits.get(editedKey);
  const seen = editedKey === undefined ? undefined : published.values.get(editedKey);
  const original = edit?.value ?? seen ?? '';
  const wasSecret = editedKey !== undefined && (edit?.secret ?? published.secretKeys.has(editedKey));
  const isMasked = original === SECRET_MASK;

  const [name, setName] = useState(editedKey ?? prefix);
  // Null while a secret value, which is unknown here, stays as it is.
  const [text, setText] = useState(isMasked ? null : original.replace(/\r\n?/g, '\n'));
  const [secret, setSecret] = useState(wasSecret);

  const key = name === editedKey ? name : name.trim();
  const isTaken = key !== editedKey && (edits.has(key) ? edits.get(key)?.value !== null : published.values.has(key));
  const { mutate, isPending, error } = useMutation({
    mutationFn: () =>
      changeDraft(context, {
        baseRevision: published.revision,
        edits: [{ key, value: text === null ? SECRET_MASK : withLineBreaksOf(original, text), secret }],
        discard: editedKey !== undefined && editedKey !== key ? [editedKey] : undefined,
      }),
    onSuccess: () => onSaved(key),
  });
  const canSave = !isTaken && key !== '';
  const save = (): void => void (canSave && !isPending && mutate());

  return (
    <FormDialog
      title={editedKey === undefined ? 'Add a key' : `Edit ${editedKey}`}
      onSubmit={save}
      onClose={onClose}
      action={
        <Button type="submit" variant="contained" disabled={!canSave} loading={isPending}>
          Save to draft
        </Button>
      }
    >
      {error && <Alert severity="error">{error.message}</Alert>}
      {edit?.conflict && <Alert severity="warning">Someone else has changed this key since you edited it.</Alert>}
      {seen === undefined && !isMasked && (
        <TextField
          label="Key"
          placeholder="db.pool.size"
          value={name}
          onChange={(event) => setName(event.target.value)}
          error={isTaken}
          helperText={isTaken ? 'This key exists already.' : 'Dots nest keys. List items are hosts[0], hosts[1].'}
          autoFocus={editedKey === undefined}
          required
          slotProps={codeInput}
        />
      )}
      {text === null ? (
        <Cluster style={{ justifyContent: 'space-between' }}>
          <code>{SECRET_MASK}</code>
          <Button variant="outlined" size="small" onClick={() => setText('')} autoFocus>
            Replace the value
          </Button>
        </Cluster>
      ) : (
        <ValueField label="Value" value={text} onChange={setText} onEnter={save} autoFocus={editedKey !== undefined} />
      )}
      <Check
        label="Secret"
        hint={
          wasSecret && !secret
            ? 'Once this is published, every reader of the config sees the value.'
            : 'Masked everywhere in the console. Only services with the app’s credential can read it.'
        }
        checked={secret}
        onChange={setSecret}
      />
      {edit && seen !== undefined && seen !== SECRET_MASK && (
        <Box>
          <Typography variant="h3" sx={{ mb: 1 }}>
            Published value
          </Typography>
          <CodeBlock>{seen}</CodeBlock>
        </Box>
      )}
    </FormDialog>
  );
}
