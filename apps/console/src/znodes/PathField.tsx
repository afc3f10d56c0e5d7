import AccountTreeOutlined from '@mui/icons-material/AccountTreeOutlined';
import { OutlinedInput } from '@mui/material';
import type { ReactElement, SyntheticEvent } from 'react';
import { MONO } from '../shell/theme';

interface PathFieldProps {
  label: string;
  path: string;
  /** On Enter. */
  onChange: (path: string) => void;
}

export function PathField({ label, path, onChange }: PathFieldProps): ReactElement {
  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget).get('path') as string;
    onChange(`/${typed.trim().split('/').filter(Boolean).join('/')}`);
  }
  return (
    <form onSubmit={submit}>
      <OutlinedInput
        key={path}
        name="path"
        size="small"
        fullWidth
        defaultValue={path}
        inputProps={{ 'aria-label': label, title: label, spellCheck: false, autoComplete: 'off' }}
        startAdornment={<AccountTreeOutlined fontSize="small" sx={{ color: 'text.secondary', mr: 1 }} />}
        sx={{ fontFamily: MONO, fontVariantLigatures: 'none', bgcolor: 'background.paper' }}
      />
    </form>
  );
}
