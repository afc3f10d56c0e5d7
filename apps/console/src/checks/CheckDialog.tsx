import { Box, ToggleButton, ToggleButtonGroup, Typography } from '@mui/material';
import type { Check, CheckKind, CheckSettings } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { dataProvider } from '../api/data-provider';
import { ChangeDialog, Field, NumberField } from '../ui/ChangeDialog';

export const NEW_CHECK: CheckSettings = {
  kind: 'http',
  path: '/health',
  intervalMs: 5000,
  timeoutMs: 2000,
  failuresToUnhealthy: 3,
  passesToHealthy: 2,
};

export const passRules: Record<CheckKind, string> = {
  http: 'Passes on a 2xx answer to GET. A redirect is not followed, and fails.',
  tcp: 'Passes if the port takes a connection.',
};

/** Each number is typed in units of `scale`, so that times are in seconds. */
const numbers = [
  { name: 'intervalMs', label: 'Interval, in seconds', scale: 1000, min: 0.1, max: 3600 },
  { name: 'timeoutMs', label: 'Timeout, in seconds', scale: 1000, min: 0.05, max: 60 },
  { name: 'failuresToUnhealthy', label: 'Failures in a row to turn unhealthy', scale: 1, min: 1, max: 100 },
  { name: 'passesToHealthy', label: 'Passes in a row to recover', scale: 1, min: 1, max: 100 },
] as const;

interface CheckDialogProps {
  service: string;
  check: Check | null;
  onClose: () => void;
}

export function CheckDialog({ service, check, onClose }: CheckDialogProps): ReactElement {
  const initial = check ?? NEW_CHECK;
  const [kind, setKind] = useState(initial.kind);
  const [path, setPath] = useState(initial.path ?? NEW_CHECK.path);
  const [typed, setTyped] = useState(
    Object.fromEntries(numbers.map(({ name, scale }) => [name, String(initial[name] / scale)])),
  );
  async function save(): Promise<string> {
    const settings = { ...NEW_CHECK, kind, path: kind === 'http' ? path : null };
    for (const { name, scale } of numbers) settings[name] = Math.round(Number(typed[name]) * scale);
    await dataProvider.setCheck(service, settings);
    return 'Saved the health check';
  }
  return (
    <ChangeDialog
      title={`Health check of ${service}`}
      action="Save"
      fields={['path', ...numbers.map(({ name }) => name)]}
      change={save}
      onClose={onClose}
    >
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 2 }}>
        <ToggleButtonGroup
          exclusive
          size="small"
          color="primary"
          aria-label="Kind"
          value={kind}
          onChange={(_, chosen: CheckKind | null) => setKind(chosen ?? kind)}
        >
          <ToggleButton value="http" sx={{ px: 2 }}>
            HTTP
          </ToggleButton>
          <ToggleButton value="tcp" sx={{ px: 2 }}>
            TCP
          </ToggleButton>
        </ToggleButtonGroup>
        <Typography color="textSecondary">{passRules[kind]}</Typography>
      </Box>
      {kind === 'http' && (
        <Field
          name="path"
          label="Path"
          value={path}
          onChange={setPath}
          helperText="Asked of the address and port that each instance has registered."
          autoFocus
          required
        />
      )}
      <Box sx={{ display: 'grid', gridTemplateColumns: { sm: '1fr 1fr' }, gap: '20px 12px' }}>
        {numbers.map(({ scale, ...field }) => (
          <NumberField
            key={field.name}
            {...field}
            whole={scale === 1}
            value={typed[field.name]}
            onChange={(text) => setTyped({ ...typed, [field.name]: text })}
            required
          />
        ))}
      </Box>
    </ChangeDialog>
  );
}
