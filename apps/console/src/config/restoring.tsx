import { planChange } from '../publishing/plans';
import { ReviewDialog } from '../publishing/ReviewDialog';
import type { DialogOf } from '../ui/dialogs';

/** Publishes all that an old revision held, as a new one. */
export function restoration(context: string, revision: number, title = `Restore revision ${revision}`): DialogOf {
  return (onClose) => (
    <ReviewDialog title={title} plan={() => planChange(context, { restore: revision })} onClose={onClose} />
  );
}

/** A deletion is a context's last revision. */
export const undeletion = (context: string, lastRevision: number): DialogOf =>
  restoration(context, lastRevision - 1, `Undelete ${context}`);
