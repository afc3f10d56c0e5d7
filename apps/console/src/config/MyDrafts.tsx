import type { DraftSummary } from '@quorate/contract';
import { useState, type ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { Link } from 'react-router-dom';
import { EDITING } from '../keys/KeysView';
import { planDrafts } from '../publishing/plans';
import { ReviewDialog } from '../publishing/ReviewDialog';
import { Check } from '../ui/Check';
import { DialogButton } from '../ui/dialogs';
import { Ago } from '../ui/fields';
import { countOf } from '../ui/format';
import { links } from '../ui/links';
import { Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';

/** Several drafts can be published as one change set. */
export function MyDrafts(): ReactElement | null {
  const { data: drafts = [] } = useGetList<DraftSummary>('drafts', {
    pagination: { page: 1, perPage: 200 },
    sort: { field: 'context', order: 'ASC' },
  });
  const [leftOut, setLeftOut] = useState<string[]>([]);
  if (drafts.length === 0) return null;
  const chosen = drafts.map(({ context }) => context).filter((context) => !leftOut.includes(context));
  const columns: Column<DraftSummary>[] = [
    {
      label: 'Context',
      render: ({ context }) => (
        <Check
          label={context}
          checked={chosen.includes(context)}
          onChange={(isOn) => setLeftOut(isOn ? leftOut.filter((one) => one !== context) : [...leftOut, context])}
        />
      ),
    },
    {
      label: 'Edits',
      render: ({ context, editCount }) => (
        <Link to={links.config(context)} {...EDITING}>
          {countOf(editCount, 'unpublished edit')}
        </Link>
      ),
    },
    { label: 'Edited', width: 160, render: ({ updatedAt }) => <Ago time={updatedAt} /> },
  ];
  const title = chosen.length === 1 ? `Publish to ${chosen[0]}` : `Publish ${countOf(chosen.length, 'context')} as one`;
  return (
    <Panel
      title="Your drafts"
      action={
        <DialogButton
          disabled={chosen.length === 0}
          dialog={(onClose) => <ReviewDialog title={title} plan={() => planDrafts(chosen)} onClose={onClose} />}
        >
          {chosen.length > 1 ? 'Review and publish together' : 'Review and publish'}
        </DialogButton>
      }
    >
      <RecordTable label="Your drafts" rows={drafts} columns={columns} />
    </Panel>
  );
}
