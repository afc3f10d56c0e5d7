import type { Draft, DraftChange } from '@quorate/contract';
import { dataProvider } from '../api/data-provider';
import { queryClient, reads } from '../api/queries';

let lastChange: Promise<unknown> = Promise.resolve();

/** Changes reach the API in the order in which they were made, and the page shows the answer to the last. */
export function changeDraft(context: string, change: DraftChange): Promise<Draft> {
  const result = lastChange.then(async () => {
    const draft = await dataProvider.changeDraft(context, change);
    const { queryKey } = reads.draft(context);
    // A read that is under way may predate the change.
    await queryClient.cancelQueries({ queryKey });
    queryClient.setQueryData(queryKey, draft);
    return draft;
  });
  lastChange = result.catch(() => undefined);
  return result;
}

/** Resolves once no change to a draft is on its way. */
export const draftsSaved = (): Promise<unknown> => lastChange;
