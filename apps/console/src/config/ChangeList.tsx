import { alpha, Box, Stack, styled } from '@mui/material';
import type { KeyChange } from '@quorate/contract';
import { memo, useMemo, type ReactElement } from 'react';
import { useBatches } from '../ui/batches';
import { Muted, Tag, type Tone } from '../ui/fields';
import { countOf } from '../ui/format';
import { Panel } from '../ui/Page';
import { diffLines, type DiffLine } from './line-diff';

function lookOf({ before, after }: KeyChange): { label: string; tone: Tone } {
  if (after === null) return { label: 'Removed', tone: 'error' };
  return before === null ? { label: 'Added', tone: 'success' } : { label: 'Changed', tone: 'warning' };
}

function SecrecyTag({ change: { before, after, wasSecret, isSecret } }: { change: KeyChange }): ReactElement | null {
  if (!wasSecret && !isSecret) return null;
  if (before === null || after === null || wasSecret === isSecret) return <Tag tone="primary">Secret</Tag>;
  return isSecret ? <Tag tone="primary">Made secret</Tag> : <Tag tone="error">No longer secret</Tag>;
}

export function ChangeTag({ change }: { change: KeyChange }): ReactElement {
  const { label, tone } = lookOf(change);
  return (
    <Tag tone={tone} style={{ flex: 'none' }}>
      {label}
    </Tag>
  );
}

const Frame = styled('div')(({ theme: { palette } }) => {
  const tinted = (color: string, sign: string): object => ({
    background: alpha(color, 0.1),
    '&::before': { content: `"${sign}"`, position: 'absolute', left: 12, color },
    // The text has a tint of its own, so that white space at its ends shows.
    '& span': { background: alpha(color, 0.16) },
  });
  return {
    border: `1px solid ${palette.divider}`,
    borderRadius: 8,
    overflow: 'hidden',
    overflowWrap: 'anywhere',
    '& > div': { display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 8, padding: '8px 12px' },
    '& > div > code': { fontWeight: 600 },
    '& pre': { whiteSpace: 'pre-wrap', borderTop: `1px solid ${palette.divider}` },
    '& pre > *': { display: 'block', position: 'relative', padding: '2px 12px 2px 32px', minHeight: '1.8em' },
    '& del, & ins': { textDecoration: 'none' },
    '& del': tinted(palette.error.main, '−'),
    '& ins': tinted(palette.success.main, '+'),
  };
});

const lineTags = { same: 'span', removed: 'del', added: 'ins' } as const;

function Line({ line }: { line: DiffLine }): ReactElement {
  if (line.kind === 'gap') return <Muted>⋯ {countOf(line.count, 'unchanged line')}</Muted>;
  const Element = lineTags[line.kind];
  return (
    <Element>
      <span>{line.text.replaceAll('\r', '␍')}</span>
    </Element>
  );
}

const ValueDiff = memo(function ValueDiff({ before, after }: Omit<KeyChange, 'key'>): ReactElement {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const [shown, more] = useBatches(lines, 200, 'line');
  return (
    <>
      <pre>
        {shown.map((line, index) => (
          <Line key={index} line={line} />
        ))}
      </pre>
      {more}
    </>
  );
});

export function ChangeList({ changes }: { changes: KeyChange[] }): ReactElement {
  const [shown, more] = useBatches(changes, 50, 'change');
  return (
    <Stack spacing={1.5}>
      {shown.map((change) => (
        <Frame key={change.key} role="group" aria-label={change.key}>
          <div>
            <code>{change.key}</code>
            <ChangeTag change={change} />
            <SecrecyTag change={change} />
          </div>
          <ValueDiff before={change.before} after={change.after} />
        </Frame>
      ))}
      {more}
    </Stack>
  );
}

export function ChangesPanel({ changes }: { changes: KeyChange[] }): ReactElement {
  return (
    <Panel title={countOf(changes.length, 'change')}>
      <Box sx={{ p: 2 }}>
        <ChangeList changes={changes} />
      </Box>
    </Panel>
  );
}
