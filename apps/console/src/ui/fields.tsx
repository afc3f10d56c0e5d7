import { alpha, Box, styled } from '@mui/material';
import { Fragment, useSyncExternalStore, type ReactElement, type ReactNode } from 'react';
import { formatAge, formatMoment } from './format';

export type Tone = 'primary' | 'success' | 'warning' | 'error' | 'info';

export const Muted = styled('span')(({ theme }) => ({ color: theme.palette.text.secondary }));

/** A second, quieter line in a table's cell. */
export const Detail = styled(Muted)({ display: 'block', fontSize: '0.8125rem' });

/** Cuts what it holds to one line. Give it a title with the whole text. */
export const OneLine = styled('span')({
  display: 'block',
  maxWidth: 200,
  overflow: 'hidden',
  textOverflow: 'ellipsis',
  whiteSpace: 'nowrap',
});

/** Stands where there is no value. */
export const None = (): ReactElement => <Muted>–</Muted>;

export const Tag = styled('span', { shouldForwardProp: (name) => name !== 'tone' })<{ tone?: Tone }>(({
  theme,
  tone,
}) => {
  const color = tone ? theme.palette[tone].main : theme.palette.text.secondary;
  return {
    display: 'inline-block',
    maxWidth: '100%',
    padding: '1px 8px',
    borderRadius: 6,
    color,
    background: alpha(color, 0.1),
    fontSize: '0.75rem',
    fontWeight: 500,
    lineHeight: '20px',
    verticalAlign: 'middle',
    whiteSpace: 'nowrap',
    overflow: 'hidden',
    textOverflow: 'ellipsis',
  };
});

/** Small things side by side, which wrap. */
export const Cluster = styled('span')({ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: '4px 8px' });

export const Dot = ({ color }: { color: string }): ReactElement => (
  <Box component="span" sx={{ flex: 'none', width: 8, height: 8, borderRadius: '50%', bgcolor: color }} />
);

const TICK_MS = 10_000;

function onTick(notify: () => void): () => void {
  const timer = setInterval(notify, TICK_MS);
  return () => clearInterval(timer);
}

/** How long ago, kept current. The exact time is its tooltip. */
export function Ago({ time }: { time: string }): ReactElement {
  const age = useSyncExternalStore(onTick, () => formatAge(Date.now() - Date.parse(time)));
  return (
    <time dateTime={time} title={formatMoment(time)} style={{ whiteSpace: 'nowrap' }}>
      {age}
    </time>
  );
}

export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactElement {
  return (
    <Box
      component="dl"
      sx={{
        display: 'grid',
        gridTemplateColumns: 'max-content minmax(0, 1fr)',
        alignItems: 'baseline',
        gap: '10px 24px',
        m: 0,
        p: 2,
        '& dt': { color: 'text.secondary' },
        '& dd': { m: 0, overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' },
      }}
    >
      {Object.entries(facts).map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value ?? <None />}</dd>
        </Fragment>
      ))}
    </Box>
  );
}

export function CodeBlock({ children }: { children: string }): ReactElement {
  const text = { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' };
  return (
    <Box
      component="pre"
      tabIndex={0}
      sx={{ ...text, p: 1.5, maxHeight: 320, overflow: 'auto', borderRadius: 1, bgcolor: 'action.hover' }}
    >
      {children}
    </Box>
  );
}
