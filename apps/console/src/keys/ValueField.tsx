import { TextField, type TextFieldProps } from '@mui/material';
import type { KeyboardEvent, ReactElement } from 'react';
import { MONO } from '../shell/theme';

export const codeInput = {
  htmlInput: { spellCheck: false, autoComplete: 'off' },
  input: { sx: { fontFamily: MONO, fontVariantLigatures: 'none' } },
};

const MAX_ROWS = 16;
const ROW_LENGTH = 60;

function rowsFor(text: string): number {
  const rows = text.split('\n', MAX_ROWS).reduce((sum, line) => sum + 1 + Math.floor(line.length / ROW_LENGTH), 0);
  return Math.min(rows, MAX_ROWS);
}

type ValueFieldProps = Omit<TextFieldProps, 'onChange'> & {
  value: string;
  onChange: (value: string) => void;
  /** What Enter does in a value of one line. In a document it starts a new line, and Ctrl+Enter does this. */
  onEnter: () => void;
};

export function ValueField({ value, onChange, onEnter, ...field }: ValueFieldProps): ReactElement {
  const isDocument = value.includes('\n');
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    if (isDocument && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    onEnter();
  }
  const keys = isDocument ? 'Ctrl+Enter saves.' : 'Enter saves. Shift+Enter starts a new line.';
  return (
    <TextField
      value={value}
      onChange={(event) => onChange(event.target.value)}
      onFocus={({ target }) => !isDocument && target.select()}
      onKeyDown={onKeyDown}
      helperText={
        isDocument || value === value.trim() ? keys : 'The white space at its start or end is part of the value.'
      }
      // The library's self-sizing field lays out a second copy of the text at each key, which a long value makes slow.
      slotProps={{
        input: { ...codeInput.input, inputComponent: 'textarea' },
        htmlInput: { ...codeInput.htmlInput, rows: rowsFor(value), style: { height: 'auto', resize: 'vertical' } },
      }}
      {...field}
    />
  );
}
