import { Box, ToggleButton, ToggleButtonGroup } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  choices: Partial<Record<Value, ReactNode>>;
  disabled?: boolean;
  onChange: (value: Value) => void;
}

/** A few values side by side, of which exactly one is chosen. */
export function Choice<Value extends string>({ label, choices, onChange, ...group }: ChoiceProps<Value>): ReactElement {
  return (
    <Box sx={{ overflowX: 'auto' }}>
      <ToggleButtonGroup
        {...group}
        exclusive
        size="small"
        aria-label={label}
        onChange={(_, choice: Value | null) => choice !== null && onChange(choice)}
      >
        {Object.entries<ReactNode>(choices).map(([choice, text]) => (
          <ToggleButton key={choice} value={choice} sx={{ px: 1.5, py: 0.625, gap: 0.75, whiteSpace: 'nowrap' }}>
            {text}
          </ToggleButton>
        ))}
      </ToggleButtonGroup>
    </Box>
  );
}
