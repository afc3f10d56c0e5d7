import Add from '@mui/icons-material/Add';
import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import TuneOutlined from '@mui/icons-material/TuneOutlined';
import type { ConfigContext } from '@quorate/contract';
import type { ReactElement } from 'react';
import { useMay } from '../access/identity';
import { ImportDialog } from '../publishing/ImportDialog';
import { DialogButton, RowAction } from '../ui/dialogs';
import { Ago, Cluster, Muted, None, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { ConfigSection } from './ConfigSection';
import { audienceOf } from './context';
import { MyDrafts } from './MyDrafts';
import { NewContextDialog } from './NewContextDialog';
import { undeletion } from './restoring';

const name: Column<ConfigContext> = {
  label: 'Context',
  sort: 'context',
  render: (row) => (
    <Cluster>
      <RowLink to={links.config(row.context)}>{row.context}</RowLink>
      {row.protected && <Tag tone="primary">Protected</Tag>}
      {row.hasCanary && <Tag tone="warning">Canary</Tag>}
    </Cluster>
  ),
};
const changed: Column<ConfigContext> = {
  label: 'Changed',
  sort: 'updatedAt',
  width: 160,
  render: ({ updatedAt }) => <Ago time={updatedAt} />,
};

const columns: Column<ConfigContext>[] = [
  name,
  { label: 'Read by', render: ({ context }) => <Muted>{audienceOf(context)}</Muted> },
  { label: 'Keys', sort: 'keyCount', align: 'right', render: ({ keyCount }) => formatNumber(keyCount) },
  { label: 'Revision', sort: 'revision', align: 'right', render: ({ revision }) => revision },
  changed,
];

export function ContextList(): ReactElement {
  const mayPublish = useMay()('config:publish');
  return (
    <ConfigSection
      subtitle="Keys by app and profile. An app's own keys override the shared ones in “application”."
      actions={
        mayPublish && (
          <>
            <DialogButton dialog={(onClose) => <ImportDialog onClose={onClose} />}>Import</DialogButton>
            <DialogButton
              variant="contained"
              startIcon={<Add />}
              dialog={(onClose) => <NewContextDialog onClose={onClose} />}
            >
              New context
            </DialogButton>
          </>
        )
      }
    >
      {mayPublish && <MyDrafts />}
      <ResourceList
        resource="config"
        noun="contexts"
        columns={columns}
        sort={{ field: 'context', order: 'ASC' }}
        empty={
          <EmptyState icon={<TuneOutlined />} title="No config yet">
            A context holds the keys of one app. Running instances get each release at once, without a restart.
            {mayPublish && ' Start a new one, or import the files that you have.'}
          </EmptyState>
        }
      />
    </ConfigSection>
  );
}

function Undelete({ row }: { row: ConfigContext }): ReactElement {
  if (!useMay()('config:publish', row)) return <None />;
  return <RowAction label="Undelete" of={row.context} dialog={undeletion(row.context, row.revision)} />;
}

const deletedColumns: Column<ConfigContext>[] = [
  name,
  { ...changed, label: 'Deleted' },
  { label: 'Actions', align: 'right', width: 120, render: (row) => <Undelete row={row} /> },
];

export function DeletedList(): ReactElement {
  return (
    <ConfigSection subtitle="A deleted context keeps its history, and can be brought back.">
      <ResourceList
        resource="config"
        fixedFilter={{ deleted: 'true' }}
        noun="deleted contexts"
        columns={deletedColumns}
        sort={{ field: 'updatedAt', order: 'DESC' }}
        empty={<EmptyState icon={<DeleteOutlined />} title="No context has been deleted" />}
      />
    </ConfigSection>
  );
}
