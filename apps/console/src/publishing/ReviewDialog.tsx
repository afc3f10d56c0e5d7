import { Alert, Button, TextField, Typography } from '@mui/material';
import type { ChangeSetResult } from '@quorate/contract';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useId, useState, type ReactElement } from 'react';
import { useNavigate } from 'react-router-dom';
import { dataProvider } from '../api/data-provider';
import { hasCode } from '../api/http';
import { refresher } from '../live/use-live-updates';
import { SelectorInput } from '../rollout/SelectorInput';
import { FIRST_SELECTOR, selectorOf } from '../rollout/selector';
import { Check } from '../ui/Check';
import type { Closable } from '../ui/dialogs';
import { countOf } from '../ui/format';
import { FormDialog } from '../ui/FormDialog';
import { links } from '../ui/links';
import { Notes } from '../ui/Notes';
import { Loaded } from '../ui/states';
import { useToast } from '../ui/toast';
import { Conflicts } from './Conflicts';
import { Diffs, Problems } from './Diffs';
import type { Plan } from './plans';

interface ReviewDialogProps extends Closable {
  title: string;
  /** Works out the change from what is published at that moment. */
  plan: () => Promise<Plan>;
  firstComment?: string;
  /** A conflict was settled, which changed a draft. */
  onMerged?: () => void;
  /** It went to all instances. A canary and a proposal lead to their own pages. */
  onPublished?: () => void;
}

export function describeResult({ releases, canary }: ChangeSetResult): string {
  if (canary) return 'Started the canary';
  if (releases.length === 1) return `Published revision ${releases[0].revision}`;
  return releases.length === 0 ? 'Nothing had to change' : `Published ${countOf(releases.length, 'context')} as one`;
}

function explain(error: Error): string {
  if (!hasCode(error, 'outcome-unknown', 'unreachable')) return `Nothing was published. ${error.message}`;
  return `${error.message} It is safe to publish again: a release is never applied twice.`;
}

function PlanView({ plan, onMerged }: { plan: Plan; onMerged: () => Promise<unknown> }): ReactElement {
  const { unmerged, diffs, problems } = plan;
  return (
    <>
      {unmerged?.map((draft) => (
        <Conflicts key={draft.context} draft={draft} onResolved={onMerged} />
      ))}
      {!unmerged && diffs.length === 0 && (
        <Typography color="textSecondary">Nothing is left to publish: the published values already match.</Typography>
      )}
      <Problems
        title="The schema does not allow this"
        severity="error"
        problems={problems.filter((one) => one.blocking)}
      />
      <Problems
        title="The schema was broken before"
        severity="warning"
        problems={problems.filter((one) => !one.blocking)}
      />
      <Notes notes={plan.warnings} />
      {plan.needsApproval && <Notes notes={['This is protected. It is published once a second person approves it.']} />}
      <Diffs diffs={diffs} />
    </>
  );
}

/** Every change to config goes through here: it shows the API's own diff, and then sends the request that gave it. */
export function ReviewDialog({ title, firstComment = '', onClose, ...props }: ReviewDialogProps): ReactElement {
  // The diff holds still while it is read. If its base goes stale the API refuses it, and only then does it move.
  const query = useQuery({ queryKey: ['plan', useId()], queryFn: props.plan, staleTime: 'static', gcTime: 0 });
  const plan = query.isError ? undefined : query.data;
  const [comment, setComment] = useState(firstComment);
  const [wantsCanary, setWantsCanary] = useState(false);
  const [selector, setSelector] = useState(FIRST_SELECTOR);
  const navigate = useNavigate();
  const toast = useToast();

  const [diff, ...otherDiffs] = plan?.diffs ?? [];
  const mayBeCanary = diff && otherDiffs.length === 0 && !diff.deletes && diff.protects === null;
  const isCanary = wantsCanary && mayBeCanary;

  const publish = useMutation({
    async mutationFn({ releases, needsApproval }: Plan) {
      const canary = isCanary ? selectorOf(selector) : undefined;
      const changeSet = {
        releases: canary ? releases.filter(({ context }) => context === diff.context) : releases,
        comment: comment.trim() || undefined,
        canary,
      };
      if (needsApproval) {
        const { id } = await dataProvider.propose(changeSet);
        toast('Asked for approval');
        return links.proposal(id);
      }
      const result = await dataProvider.publish(changeSet);
      toast(describeResult(result));
      return result.canary && links.config(result.canary.context, 'rollout');
    },
    onSuccess(nextPage) {
      onClose();
      if (nextPage) void navigate(nextPage);
      else props.onPublished?.();
    },
    onError: (error) => hasCode(error, 'stale-revision', 'conflict', 'needs-approval') && query.refetch(),
    onSettled: () => refresher.refresh(),
  });

  async function onMerged(): Promise<void> {
    publish.reset();
    props.onMerged?.();
    await query.refetch();
  }

  const canPublish = plan && diff && !query.isFetching && !plan.problems.some(({ blocking }) => blocking);
  const isRebased = hasCode(publish.error, 'stale-revision');
  return (
    <FormDialog
      title={title}
      maxWidth="md"
      onSubmit={() => canPublish && !publish.isPending && publish.mutate(plan)}
      onClose={onClose}
      footer={
        <>
          {publish.error && (diff || plan?.unmerged) && (
            <Alert severity={isRebased ? 'info' : 'error'}>
              {isRebased
                ? 'Nothing was published, because another change came first. Yours is kept, and is now shown against that.'
                : explain(publish.error)}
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
          {mayBeCanary && (
            <Check
              label="Try it on some instances first, as a canary"
              checked={wantsCanary}
              onChange={setWantsCanary}
            />
          )}
          {isCanary && <SelectorInput context={diff.context} typed={selector} onChange={setSelector} />}
        </>
      }
      action={
        <Button type="submit" variant="contained" disabled={!canPublish} loading={publish.isPending}>
          {plan?.needsApproval ? 'Ask for approval' : isCanary ? 'Start the canary' : 'Publish'}
        </Button>
      }
    >
      <Loaded query={{ ...query, data: plan }} failure="This cannot be published">
        {(shown) => <PlanView plan={shown} onMerged={onMerged} />}
      </Loaded>
    </FormDialog>
  );
}
