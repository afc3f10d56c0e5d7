import Search from '@mui/icons-material/Search';
import { Box, OutlinedInput } from '@mui/material';
import { useLayoutEffect, useRef, type ReactElement } from 'react';

interface SearchFieldProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** The page's search box. The `/` key goes to it. */
export function SearchField({ label, value, onChange }: SearchFieldProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, [contenteditable], [role=dialog]'))
        return;
      event.preventDefault();
      input.current?.select();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <OutlinedInput
      size="small"
      type="search"
      placeholder={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      inputRef={input}
      inputProps={{ 'aria-label': label, 'aria-keyshortcuts': '/', spellCheck: false }}
      startAdornment={<Search fontSize="small" sx={{ color: 'text.secondary', mr: 1 }} />}
      endAdornment={
        <Box component="kbd" aria-hidden sx={{ px: 0.75, border: 1, borderColor: 'divider', borderRadius: 0.5 }}>
          /
        </Box>
      }
      sx={{ flex: '0 1 340px', '& kbd': { color: 'text.secondary' } }}
    />
  );
}
