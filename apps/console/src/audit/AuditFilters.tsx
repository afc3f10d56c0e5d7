import FileDownloadOutlined from '@mui/icons-material/FileDownloadOutlined';
import { Box, Button, TextField } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { apiUrl } from '../api/http';
import { MenuFilter, useListFilters, useTypedFilter } from '../ui/ResourceList';
import { actionLooks } from './actions';

function NameFilter({ name, label }: { name: string; label: string }): ReactElement {
  const [text, type] = useTypedFilter(name);
  return (
    <TextField
      label={label}
      placeholder="The whole name"
      autoComplete="off"
      value={text}
      onChange={(event) => type(event.target.value)}
      slotProps={{ inputLabel: { shrink: true } }}
    />
  );
}

/** As a `datetime-local` input has it: in the browser's time zone, to the minute. */
function localOf(moment: string): string {
  const time = new Date(moment);
  if (Number.isNaN(time.getTime())) return '';
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

const momentOf = (local: string): string => local && new Date(local).toISOString();

function MomentFilter({ name, label }: { name: string; label: string }): ReactElement {
  const [moment, setMoment] = useTypedFilter(name);
  // A year that is half typed, such as 0002, might not come back from UTC as it was.
  const [typed, setTyped] = useState('');
  return (
    <TextField
      type="datetime-local"
      label={label}
      value={momentOf(typed) === moment ? typed : localOf(moment)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        setMoment(momentOf(value));
      }}
      slotProps={{ inputLabel: { shrink: true }, htmlInput: { max: '9999-12-31T23:59' } }}
    />
  );
}

export function AuditFilters(): ReactElement {
  const [filters] = useListFilters();
  return (
    <>
      <MenuFilter name="action" choices={actionLooks} />
      <Button
        variant="outlined"
        startIcon={<FileDownloadOutlined />}
        href={apiUrl('/audit/export', filters)}
        download
        sx={{ ml: 'auto' }}
      >
        Export as CSV
      </Button>
      <Box
        sx={{
          display: 'grid',
          gap: 1.5,
          width: '100%',
          mt: 0.5,
          gridTemplateColumns: 'repeat(auto-fit, minmax(210px, 1fr))',
        }}
      >
        <NameFilter name="actor" label="Who" />
        <NameFilter name="target" label="Target" />
        <MomentFilter name="since" label="From" />
        <MomentFilter name="until" label="Until" />
      </Box>
    </>
  );
}
