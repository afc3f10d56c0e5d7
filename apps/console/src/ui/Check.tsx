import { Checkbox, FormControlLabel } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Detail } from './fields';

interface CheckProps {
  label: ReactNode;
  hint?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Check({ label, hint, onChange, ...box }: CheckProps): ReactElement {
  return (
    <div>
      <FormControlLabel
        label={label}
        control={<Checkbox size="small" {...box} onChange={(_, checked) => onChange(checked)} sx={{ py: 0.5 }} />}
      />
      {hint && <Detail sx={{ pl: '27px' }}>{hint}</Detail>}
    </div>
  );
}
