import Add from '@mui/icons-material/Add';
import EditOutlined from '@mui/icons-material/EditOutlined';
import { Alert, Button, Card } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactElement } from 'react';
import { useLocation, useNavigate, useSearchParams } from 'react-router-dom';
import { useMay } from '../access/identity';
import type { Published } from '../api/config-api';
import { dataProvider } from '../api/data-provider';
import { queryClient, reads } from '../api/queries';
import { scopeOf } from '../config/context';
import { planDrafts } from '../publishing/plans';
import { ReviewDialog } from '../publishing/ReviewDialog';
import { Choice } from '../ui/Choice';
import { Confirm } from '../ui/Confirm';
import { Cluster, Muted, Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import { lazyPart } from '../ui/lazy';
import { CardBar } from '../ui/Page';
import { SearchField } from '../ui/SearchField';
import type { Edits } from './draft';
import { KeyDialog } from './KeyDialog';
import type { TextFormat } from './TextView';
import { TreeView } from './TreeView';
import { ValueDialog } from './ValueDialog';

const TextView = lazyPart('editor', async () => (await import('./TextView')).TextView);

const views: Record<'tree' | TextFormat, string> = {
  tree: 'Tree',
  yaml: 'YAML',
  json: 'JSON',
  properties: 'Properties',
};
const NO_EDITS: Edits = new Map();

type OpenDialog = { kind: 'key'; key: string } | { kind: 'add'; prefix: string } | { kind: 'review' | 'discard' };

/** As the state of a place in the browser's history, it outlasts a reload, but no link opens a page for editing. */
export const EDITING = { state: 'editing' };

function useEditing(): [isEditing: boolean, set: (isEditing: boolean) => void] {
  const { pathname, search, ...place } = useLocation();
  const navigate = useNavigate();
  return [
    place.state === EDITING.state,
    (isEditing) => void navigate({ pathname, search }, { replace: true, ...(isEditing && EDITING) }),
  ];
}

export function KeysView({ context, published }: { context: string; published: Published }): ReactElement {
  const mayEdit = useMay()('config:publish', scopeOf(context));
  const draft = useQuery({ ...reads.draft(context), enabled: mayEdit });
  const [wantsToEdit, setEditing] = useEditing();
  const isEditing = wantsToEdit && mayEdit && draft.data !== undefined;
  const editCount = draft.data?.edits.length ?? 0;
  const drafted = useMemo(() => new Map(draft.data?.edits.map((edit) => [edit.key, edit])), [draft.data?.edits]);
  const edits = isEditing ? drafted : NO_EDITS;

  const [view, setView] = useState<keyof typeof views>('tree');
  const [search, setSearch] = useState(useSearchParams()[0].get('q') ?? '');
  const [saved, setSaved] = useState<{ key: string }>();
  const [isUnsaved, setUnsaved] = useState(false);
  const [dialog, setDialog] = useState<OpenDialog>();
  const close = (): void => setDialog(undefined);
  // The text is printed afresh once the draft has been changed by other means than typing.
  const [printing, setPrinting] = useState(0);
  const reprint = (): void => setPrinting((count) => count + 1);

  async function discard(): Promise<void> {
    await dataProvider.discardDraft(context);
    await queryClient.invalidateQueries({ queryKey: reads.draft(context).queryKey });
    setEditing(false);
  }

  const count = (
    <span role="status">{editCount > 0 && <Tag tone="warning">{countOf(editCount, 'unpublished edit')}</Tag>}</span>
  );
  const draftBar = (
    <CardBar isTinted>
      <Muted>You are editing your own draft.</Muted>
      {count}
      <Cluster style={{ marginLeft: 'auto' }}>
        <Button color="inherit" disabled={isUnsaved} onClick={() => setEditing(false)}>
          Stop editing
        </Button>
        <Button color="inherit" disabled={editCount === 0 || isUnsaved} onClick={() => setDialog({ kind: 'discard' })}>
          Discard
        </Button>
        <Button
          variant="contained"
          disabled={editCount === 0 || isUnsaved}
          onClick={() => setDialog({ kind: 'review' })}
        >
          Review and publish
        </Button>
      </Cluster>
    </CardBar>
  );
  return (
    <Card sx={{ borderColor: isEditing ? 'primary.main' : undefined }}>
      <CardBar>
        <Choice label="View" value={view} choices={views} disabled={isUnsaved} onChange={setView} />
        {view === 'tree' && <SearchField label="Search keys and values" value={search} onChange={setSearch} />}
        <Cluster style={{ marginLeft: 'auto', gap: 12 }}>
          {!isEditing && count}
          {/* One button in both modes, so that it keeps the focus. */}
          {mayEdit && (!isEditing || view === 'tree') && (
            <Button
              variant={isEditing ? 'outlined' : 'contained'}
              startIcon={isEditing ? <Add /> : <EditOutlined />}
              onClick={() => (isEditing ? setDialog({ kind: 'add', prefix: '' }) : setEditing(true))}
            >
              {isEditing ? 'Add a key' : 'Edit'}
            </Button>
          )}
        </Cluster>
      </CardBar>
      {isEditing && draftBar}
      {wantsToEdit && draft.error && !draft.data && (
        <Alert severity="error" square>
          Your draft could not be loaded. {draft.error.message}
        </Alert>
      )}
      {view === 'tree' ? (
        <TreeView
          {...{ context, published, edits, search, saved }}
          onOpen={(key) => setDialog({ kind: 'key', key })}
          onAdd={isEditing ? (prefix) => setDialog({ kind: 'add', prefix }) : undefined}
        />
      ) : (
        <TextView
          key={`${view} ${isEditing} ${printing}`}
          {...{ context, published, edits, isEditing }}
          format={view}
          onUnsaved={setUnsaved}
        />
      )}
      {dialog?.kind === 'key' && !isEditing && (
        <ValueDialog context={context} published={published} shownKey={dialog.key} onClose={close} />
      )}
      {(dialog?.kind === 'key' || dialog?.kind === 'add') && isEditing && (
        <KeyDialog
          {...{ context, published, edits }}
          editedKey={dialog.kind === 'key' ? dialog.key : undefined}
          prefix={dialog.kind === 'add' ? dialog.prefix : ''}
          onSaved={(key) => {
            close();
            setSaved({ key });
            if (dialog.kind === 'add') setSearch('');
          }}
          onClose={close}
        />
      )}
      {dialog?.kind === 'review' && (
        <ReviewDialog
          title={`Publish to ${context}`}
          plan={() => planDrafts([context])}
          onMerged={reprint}
          onPublished={() => setEditing(false)}
          onClose={close}
        />
      )}
      {dialog?.kind === 'discard' && (
        <Confirm
          title={`Discard ${countOf(editCount, 'edit')}?`}
          action="Discard"
          change={discard}
          done="Discarded the draft"
          onClose={close}
        >
          What is published stays as it is. The edits cannot be brought back.
        </Confirm>
      )}
    </Card>
  );
}
