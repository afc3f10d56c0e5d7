import { Alert, Box, Button, TextField, Typography } from '@mui/material';
import { useState, type KeyboardEvent, type ReactElement } from 'react';
import { MONO } from '../shell/theme';
import { CodeBlock } from '../ui/fields';
import { FormDialog } from '../ui/FormDialog';
import { withEdit, withLineBreaksOf, withoutEdit, type Values } from './draft';
import { useDraft } from './draft-store';

interface KeyDialogProps {
  context: string;
  values: Values;
  /** Undefined to add a key, whose name then starts as `prefix`. */
  editedKey?: string;
  prefix: string;
  onSaved: (key: string) => void;
  onClose: () => void;
}

const codeInput = {
  htmlInput: { spellCheck: false, autoComplete: 'off' },
  input: { sx: { fontFamily: MONO, fontVariantLigatures: 'none' } },
};

const MAX_ROWS = 16;
const ROW_LENGTH = 60;

function rowsFor(text: string): number {
  const rows = text.split('\n', MAX_ROWS).reduce((sum, line) => sum + 1 + Math.floor(line.length / ROW_LENGTH), 0);
  return Math.min(rows, MAX_ROWS);
}

function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.closest('form')?.requestSubmit();
}

export function KeyDialog({ context, editedKey, prefix, onSaved, onClose, ...props }: KeyDialogProps): ReactElement {
  const [draft, updateDraft] = useDraft(context);
  // The values as the user saw them. A release that arrives while they type must show up as a conflict.
  const [values] = useState(props.values);
  const [original] = useState(
    editedKey === undefined ? '' : (draft.get(editedKey)?.value ?? values.get(editedKey) ?? ''),
  );
  const [name, setName] = useState(editedKey ?? prefix);
  const [text, setText] = useState(original.replace(/\r\n?/g, '\n'));

  const key = name === editedKey ? name : name.trim();
  const seen = values.get(key) ?? null;
  const isTaken = key !== editedKey && (draft.has(key) ? draft.get(key)?.value !== null : seen !== null);
  const isPublished = editedKey !== undefined && values.has(editedKey);
  const conflicts = draft.has(key) && draft.get(key)?.seen !== seen;

  function save(): void {
    if (isTaken || key === '') return;
    const edit = { seen, value: withLineBreaksOf(original, text) };
    if (updateDraft((edits) => withEdit(withoutEdit(edits, editedKey ?? key), key, edit))) onSaved(key);
  }

  return (
    <FormDialog
      title={isPublished ? `Edit ${editedKey}` : 'Add a key'}
      onSubmit={save}
      onClose={onClose}
      action={
        <Button type="submit" variant="contained" disabled={isTaken || key === ''}>
          Save to draft
        </Button>
      }
    >
      {conflicts && (
        <Alert severity="warning">Someone else has changed this key. Saving puts your value over theirs.</Alert>
      )}
      {!isPublished && (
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
      <TextField
        label="Value"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onFocus={({ target }) => !text.includes('\n') && target.select()}
        onKeyDown={submitOnEnter}
        helperText={
          text === text.trim()
            ? 'Enter saves. Shift+Enter starts a new line.'
            : 'The white space at its start or end is part of the value.'
        }
        autoFocus={editedKey !== undefined}
        // The library's self-sizing field lays out a second copy of the text at each key, which a long value makes slow.
        slotProps={{
          input: { ...codeInput.input, inputComponent: 'textarea' },
          htmlInput: { ...codeInput.htmlInput, rows: rowsFor(text), style: { height: 'auto', resize: 'vertical' } },
        }}
      />
      {seen !== null && draft.has(key) && (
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
