import { Autocomplete, Box, createFilterOptions, TextField } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { reads } from '../api/queries';
import { Detail } from '../ui/fields';
import { countOf } from '../ui/format';
import { itemsOf, pairsOf, type TypedSelector } from './selector';

interface SelectorInputProps {
  context: string;
  typed: TypedSelector;
  onChange: (typed: TypedSelector) => void;
}

const filterOptions = createFilterOptions<string>({ limit: 50, trim: true });

export function SelectorInput({ context, typed, onChange }: SelectorInputProps): ReactElement {
  const report = useQuery(reads.acks(context)).data;
  const instances = report?.instances ?? [];
  function list(field: 'ids' | 'metadata', label: string, options: string[]): ReactElement {
    const set = (texts: string[]): void =>
      onChange({ ...typed, [field]: itemsOf(field, texts, [...options, ...typed[field]]) });
    return (
      <Autocomplete
        multiple
        freeSolo
        // What was typed counts when the field is left, but not a suggestion that the pointer happens to rest on.
        onBlur={({ target }) => target instanceof HTMLInputElement && set([...typed[field], target.value])}
        clearOnBlur
        size="small"
        options={[...new Set(options)]}
        filterOptions={filterOptions}
        value={typed[field]}
        onChange={(_, values) => set(values)}
        renderInput={(input) => <TextField {...input} label={label} />}
      />
    );
  }
  return (
    <div>
      <Box sx={{ display: 'grid', gap: 1.5, gridTemplateColumns: { sm: '120px repeat(2, minmax(0, 1fr))' } }}>
        <TextField
          type="number"
          label="Percent"
          value={typed.percent}
          onChange={(event) => onChange({ ...typed, percent: event.target.value })}
          slotProps={{ htmlInput: { min: 0, max: 100, step: 'any' } }}
        />
        {list(
          'ids',
          'Instance ids',
          instances.map(({ id }) => id),
        )}
        {list(
          'metadata',
          'Metadata, as key=value',
          instances.flatMap(({ metadata }) => pairsOf(metadata)),
        )}
      </Box>
      <Detail sx={{ mt: 1 }}>
        An instance gets it if any of the three takes it, and one rejection aborts it. Stock clients stay on the stable
        release.{report && ` This context has ${countOf(report.total, 'SDK instance')}.`}
      </Detail>
    </div>
  );
}
