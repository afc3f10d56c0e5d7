import { Alert, Box, Button, TextField, Typography } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { dataProvider, type Published } from '../api/data-provider';
import { hasCode } from '../api/http';
import { queryClient, reads } from '../api/queries';
import { Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import { FormDialog } from '../ui/FormDialog';
import { ChangeList } from './ChangeList';
import { audienceOf } from './context';
import { changesOf, releaseOf, withEdit, withoutDone, withoutEdit, type DraftChange } from './draft';
import { useDraft } from './draft-store';

interface ReviewDialogProps {
  context: string;
  published: Published;
  onClose: () => void;
}

function explain(error: Error): string {
  if (hasCode(error, 'outcome-unknown', 'unreachable')) {
    return `${error.message} Your edits are kept, and it is safe to publish again: a release is never applied twice.`;
  }
  return `${error.message} Your edits are kept.`;
}

export function ReviewDialog({ context, published, onClose }: ReviewDialogProps): ReactElement {
  const [draft, updateDraft] = useDraft(context);
  // The diff holds still while it is read. If its base goes stale the API refuses it, and only then does it move.
  const [base, setBase] = useState(published);
  const [comment, setComment] = useState('');
  const notify = useNotify();

  const publish = useMutation({
    async mutationFn(sent: DraftChange[]): Promise<'published' | 'rebased'> {
      try {
        const release = { baseRevision: base.revision, ...releaseOf(sent), comment: comment.trim() || undefined };
        const { revision } = await dataProvider.publish(context, release);
        await queryClient.invalidateQueries({ queryKey: reads.config(context).queryKey });
        const done = new Map(sent.map(({ key, after }) => [key, after]));
        updateDraft((edits) => withoutDone(edits, (key) => done.get(key)));
        notify(`Published revision ${revision}`, { type: 'success' });
        return 'published';
      } catch (error) {
        if (!hasCode(error, 'stale-revision')) throw error;
        setBase(await dataProvider.getConfig(context));
        return 'rebased';
      }
    },
    onSuccess: (outcome) => outcome === 'published' && onClose(),
  });

  // The release's own event may empty the draft before its answer arrives.
  const changes = publish.isPending
    ? publish.variables
    : changesOf(draft, base.values).sort((a, b) => Number(b.conflicts) - Number(a.conflicts));
  const conflictCount = changes.filter(({ conflicts }) => conflicts).length;

  const resolution = ({ key, before, after, conflicts }: DraftChange): ReactElement | false =>
    conflicts && (
      <>
        <Tag tone="error">Conflict</Tag>
        <Box sx={{ display: 'flex', gap: 1, ml: 'auto' }}>
          <Button size="small" variant="outlined" onClick={() => updateDraft((edits) => withoutEdit(edits, key))}>
            Keep theirs
          </Button>
          <Button
            size="small"
            variant="outlined"
            onClick={() => updateDraft((edits) => withEdit(edits, key, { seen: before, value: after }))}
          >
            Use mine
          </Button>
        </Box>
      </>
    );

  const canPublish = changes.length > 0 && conflictCount === 0;
  return (
    <FormDialog
      title={`Publish to ${context}`}
      maxWidth="md"
      onSubmit={() => canPublish && !publish.isPending && publish.mutate(changes)}
      onClose={onClose}
      footer={
        <>
          {publish.error && changes.length > 0 && <Alert severity="error">{explain(publish.error)}</Alert>}
          {publish.data === 'rebased' && (
            <Alert severity="info">
              Nothing was published, because revision {base.revision} came first. Your edits are kept, and the diff now
              compares them with that revision.
            </Alert>
          )}
          <TextField
            label="Comment"
            placeholder="Why, for the audit log"
            value={comment}
            onChange={(event) => setComment(event.target.value)}
            autoFocus
            slotProps={{ htmlInput: { autoComplete: 'off' } }}
          />
        </>
      }
      action={
        <Button type="submit" variant="contained" disabled={!canPublish} loading={publish.isPending}>
          Publish
        </Button>
      }
    >
      <Typography sx={{ color: 'text.secondary' }}>
        {changes.length === 0
          ? 'Nothing is left to publish: the published values already match your edits.'
          : `${countOf(changes.length, 'change')} will reach ${audienceOf(context)}, all at once.`}
      </Typography>
      {conflictCount > 0 && (
        <Alert severity="warning">
          Someone else changed {countOf(conflictCount, 'key')} that you edited. Their value is marked −, and yours +.
          Choose which to keep.
        </Alert>
      )}
      <ChangeList changes={changes} renderExtra={resolution} />
    </FormDialog>
  );
}
