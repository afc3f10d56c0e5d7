import Add from '@mui/icons-material/Add';
import Close from '@mui/icons-material/Close';
import { Box, Button, IconButton, Stack, TextField } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { faultOf, type Pair } from './metadata';

export function MetadataInput({ pairs, onChange }: { pairs: Pair[]; onChange: (pairs: Pair[]) => void }): ReactElement {
  const [hasAdded, setHasAdded] = useState(false);
  const edit = (index: number, changed: Partial<Pair>): void =>
    onChange(pairs.map((pair, at) => (at === index ? { ...pair, ...changed } : pair)));
  return (
    <Stack role="group" aria-label="Metadata" spacing={1.5} useFlexGap>
      {pairs.map(({ key, value }, index) => {
        const fault = faultOf(pairs, index);
        return (
          <Box key={index} sx={{ display: 'flex', alignItems: 'flex-start', gap: 1 }}>
            <TextField
              label="Key"
              value={key}
              onChange={(event) => edit(index, { key: event.target.value })}
              error={fault !== undefined}
              helperText={fault}
              autoFocus={hasAdded}
              autoComplete="off"
            />
            <TextField
              label="Value"
              value={value}
              onChange={(event) => edit(index, { value: event.target.value })}
              multiline
              maxRows={4}
            />
            <IconButton
              aria-label={`Remove the key ${key}`}
              onClick={() => onChange(pairs.filter((_, at) => at !== index))}
            >
              <Close fontSize="small" />
            </IconButton>
          </Box>
        );
      })}
      <Button
        startIcon={<Add />}
        onClick={() => {
          setHasAdded(true);
          onChange([...pairs, { key: '', value: '' }]);
        }}
        sx={{ alignSelf: 'flex-start' }}
      >
        Add metadata
      </Button>
    </Stack>
  );
}
