import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { INK } from './theme';

/** A Q whose ring is lit for more than half of its length: a quorum. */
export function Logo({ size = 28 }: { size?: number }): ReactElement {
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1, color: INK.text }}>
      <svg
        aria-hidden
        width={size}
        height={size}
        viewBox="4 4 24 24"
        fill="none"
        strokeWidth={3.4}
        strokeLinecap="round"
      >
        <path d="M15.5 7a8.5 8.5 0 0 1 8.5 8.5" stroke="#5d6486" />
        <path d="M15.5 7a8.5 8.5 0 1 0 8.5 8.5M19 19l6 6" stroke={INK.brass} />
      </svg>
      <Box component="span" sx={{ fontSize: size * 0.7, fontWeight: 600, letterSpacing: '-0.02em' }}>
        Quorate
      </Box>
    </Box>
  );
}
