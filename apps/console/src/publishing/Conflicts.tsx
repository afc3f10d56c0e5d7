import { Alert, Box, Button, Card, Typography } from '@mui/material';
import { SECRET_MASK, type Draft, type DraftChange, type DraftEdit } from '@quorate/contract';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { changeDraft } from '../keys/change-draft';
import { withLineBreaksOf } from '../keys/draft';
import { ValueField } from '../keys/ValueField';
import { useBatches } from '../ui/batches';
import { Cluster, CodeBlock, Muted, Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import { CardBar } from '../ui/Page';
import { hasMarks, mergeLines } from './merge-lines';

type Resolve = (change: Omit<DraftChange, 'baseRevision'>) => void;

function Side({ label, value }: { label: string; value: string | null }): ReactElement {
  return (
    <div role="group" aria-label={label}>
      <Typography variant="body2" color="textSecondary" sx={{ mb: 0.5 }}>
        {label}
      </Typography>
      {value === null ? <Muted>No such key</Muted> : <CodeBlock>{value}</CodeBlock>}
    </div>
  );
}

function Conflict({ edit, resolve }: { edit: DraftEdit; resolve: Resolve }): ReactElement {
  const { key, seen, theirs, value: mine } = edit;
  const [merged, setMerged] = useState<string>();
  const canMerge = mine !== null && theirs !== null && ![seen, theirs, mine].includes(SECRET_MASK);
  const isDocument = [mine, theirs].some((text) => text?.includes('\n'));
  function takeMerged(): void {
    if (!canMerge || merged === undefined || hasMarks(merged)) return;
    resolve({ edits: [{ key, value: withLineBreaksOf(mine, merged), secret: edit.secret }], resolve: [key] });
  }
  const choice = (label: string, onClick: () => void): ReactElement => (
    <Button size="small" variant="outlined" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <Card role="group" aria-label={key} sx={{ flex: 'none' }}>
      <CardBar>
        <code style={{ fontWeight: 600, overflowWrap: 'anywhere' }}>{key}</code>
        <Tag tone="error">Conflict</Tag>
        <Cluster style={{ marginLeft: 'auto' }}>
          {choice('Keep theirs', () => resolve({ discard: [key] }))}
          {choice('Use mine', () => resolve({ resolve: [key] }))}
          {canMerge &&
            merged === undefined &&
            choice('Merge', () => setMerged(isDocument ? mergeLines(seen ?? '', mine, theirs) : mine))}
        </Cluster>
      </CardBar>
      <Box sx={{ display: 'grid', gap: 1.5, p: 2, gridTemplateColumns: { sm: 'repeat(3, minmax(0, 1fr))' } }}>
        <Side label="Before" value={seen} />
        <Side label="Theirs" value={theirs} />
        <Side label="Yours" value={mine} />
      </Box>
      {merged !== undefined && (
        <Box sx={{ display: 'flex', alignItems: 'flex-start', gap: 1.5, p: 2, pt: 1 }}>
          <ValueField
            label="Merged value"
            value={merged}
            onChange={setMerged}
            onEnter={takeMerged}
            autoFocus
            {...(hasMarks(merged) && {
              error: true,
              helperText: 'You both changed the marked lines. Keep what is right.',
            })}
          />
          <Button variant="contained" disabled={hasMarks(merged)} onClick={takeMerged}>
            Use this
          </Button>
        </Box>
      )}
    </Card>
  );
}

/** The keys of a draft that someone else has changed too. The rest of it is merged already. */
export function Conflicts({ draft, onResolved }: { draft: Draft; onResolved: () => Promise<unknown> }): ReactElement {
  const { context, revision } = draft;
  const { mutate, error } = useMutation({
    mutationFn: (change: Parameters<Resolve>[0]) => changeDraft(context, { baseRevision: revision, ...change }),
    onSuccess: onResolved,
  });
  const conflicts = draft.edits.filter(({ conflict }) => conflict);
  const keys = conflicts.map(({ key }) => key);
  const [shown, more] = useBatches(conflicts, 20, 'conflict');
  return (
    <>
      <Alert
        severity="warning"
        action={
          keys.length > 1 && (
            <>
              <Button color="inherit" size="small" onClick={() => mutate({ discard: keys })}>
                All theirs
              </Button>
              <Button color="inherit" size="small" onClick={() => mutate({ resolve: keys })}>
                All mine
              </Button>
            </>
          )
        }
      >
        Someone else changed {countOf(keys.length, 'key')} of {context} that you edited. Settle that, and the diff
        follows.
      </Alert>
      {error && <Alert severity="error">{error.message}</Alert>}
      {shown.map((edit) => (
        // A merge that was begun against another value of theirs must not be offered for this one.
        <Conflict key={JSON.stringify([edit.key, edit.theirs])} edit={edit} resolve={mutate} />
      ))}
      {more}
    </>
  );
}
