import { Alert, Button } from '@mui/material';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useNavigate } from 'react-router-dom';
import { useMay } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { scopeOf } from '../config/context';
import { changeDraft } from '../keys/change-draft';
import { EDITING } from '../keys/KeysView';
import { Ago } from '../ui/fields';
import { links } from '../ui/links';
import { useToast } from '../ui/toast';

/** Says why the last canary ended, until the next release. Its edits can be taken up again, to correct them. */
export function AbortedCanary({ context, revision }: { context: string; revision: number }): ReactElement | null {
  const may = useMay();
  const navigate = useNavigate();
  const toast = useToast();
  const { abort, start } =
    useQuery({ ...reads.lastAbort(context), enabled: may('audit:read', scopeOf(context)) }).data ?? {};
  const takeUp = useMutation({
    async mutationFn(startId: string) {
      const [{ changes }, draft] = await Promise.all([
        dataProvider.getAuditDetail(startId),
        dataProvider.getDraft(context),
      ]);
      // What the user has drafted since is newer, and a secret value is unknown here.
      const drafted = new Set(draft.edits.map(({ key }) => key));
      const wanted = changes.filter(({ key }) => !drafted.has(key));
      const known = wanted.filter(({ after, wasSecret, isSecret }) => after === null || !(wasSecret || isSecret));
      await changeDraft(context, {
        baseRevision: revision,
        edits: known.map(({ key, after }) => ({ key, value: after })),
      });
      if (known.length < wanted.length) toast('Its secret values are not in your draft: enter them again.', 'error');
      await navigate(links.config(context), EDITING);
    },
    onError: ({ message }) => toast(message, 'error'),
  });
  if (!abort) return null;
  const action = start && may('config:publish', scopeOf(context)) && (
    <Button color="inherit" size="small" loading={takeUp.isPending} onClick={() => takeUp.mutate(start.id)}>
      Copy it to my draft
    </Button>
  );
  return (
    <Alert severity={abort.actor === null ? 'error' : 'info'} action={action}>
      The canary was aborted {abort.actor === null ? 'automatically' : `by ${abort.actor}`}, <Ago time={abort.time} />.{' '}
      {abort.comment}
    </Alert>
  );
}
