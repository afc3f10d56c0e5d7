import { Box } from '@mui/material';
import type { AclEntry, Znode, ZnodeAccess, ZnodeStat } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useMemo, useState, type ReactElement } from 'react';
import { reads } from '../api/queries';
import { SessionLink } from '../instances/cells';
import { Choice } from '../ui/Choice';
import { Code } from '../ui/Code';
import { DialogButton } from '../ui/dialogs';
import { Cluster, Facts, Muted, Tag } from '../ui/fields';
import { countOf, formatMoment, formatNumber } from '../ui/format';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';
import { Loaded } from '../ui/states';
import { AclDialog } from './AclDialog';
import { showData, viewNames, viewsOf, type DataView } from './data-views';
import { PermissionTags } from './PermissionTags';
import { EditDataDialog } from './ZnodeDialogs';

type Principal = ZnodeAccess['principals'][number];

const withIds = <Row,>(rows: Row[]): (Row & { id: string; row: Row })[] =>
  rows.map((row, index) => ({ ...row, id: `${index}`, row }));

const mayColumn: Column<Pick<AclEntry, 'permissions'>> = {
  label: 'May',
  width: '50%',
  render: ({ permissions }) => <PermissionTags permissions={permissions} />,
};

const aclColumns: Column<AclEntry & { row: AclEntry }>[] = [
  {
    label: 'Who',
    render: ({ row: { scheme, id, platform } }) => (
      <Cluster>
        <code>{`${scheme}:${id}`}</code>
        {platform && <Tag tone="primary">The platform</Tag>}
      </Cluster>
    ),
  },
  mayColumn,
];

const principalKinds: Record<Principal['kind'], string> = {
  platform: 'Platform',
  anyone: 'Anyone',
  network: 'Network',
  app: 'App',
  operator: 'Operator',
  other: 'Other',
};

const principalColumns: Column<Principal & { id: string }>[] = [
  {
    label: 'Who',
    render: ({ kind, name }) => (
      <Cluster>
        <Tag tone={kind === 'anyone' ? 'warning' : undefined}>{principalKinds[kind]}</Tag> {kind !== 'anyone' && name}
      </Cluster>
    ),
  },
  mayColumn,
];

function Access({ path }: { path: string }): ReactElement {
  const query = useQuery(reads.znodeAccess(path));
  const basis = query.data?.pathPolicy ? 'By its ACL and the path policy' : 'By its ACL';
  return (
    <Panel title="Who can read or write this?" action={query.data && <Muted>{basis}</Muted>}>
      <Loaded query={query}>
        {({ principals }) => <RecordTable label="Who can" rows={withIds(principals)} columns={principalColumns} />}
      </Loaded>
    </Panel>
  );
}

function Stat({ stat }: { stat: ZnodeStat }): ReactElement {
  const owner = stat.ephemeralOwner;
  return (
    <Facts
      facts={{
        Type: owner ? 'Ephemeral' : 'Persistent',
        ...(owner && { 'Owning session': <SessionLink id={owner} /> }),
        Children: formatNumber(stat.numChildren),
        Created: formatMoment(stat.ctime),
        Modified: formatMoment(stat.mtime),
        Versions: `data ${stat.version}, children ${stat.cversion}, ACL ${stat.aversion}`,
        czxid: <code>{stat.czxid}</code>,
        mzxid: <code>{stat.mzxid}</code>,
        pzxid: <code>{stat.pzxid}</code>,
      }}
    />
  );
}

function Data({ znode, isEditable }: { znode: Znode; isEditable: boolean }): ReactElement {
  const { data, stat, withheld } = znode;
  const [chosen, choose] = useState<DataView>();
  const views = useMemo(() => (data?.value ? viewsOf(data) : []), [data]);
  const view = chosen && views.includes(chosen) ? chosen : views.at(0);
  const shown = useMemo(() => data && view && showData(data, view), [data, view]);
  const actions = (
    <>
      {stat && <Muted>{countOf(stat.dataLength, 'byte')}</Muted>}
      {view && (
        <Choice
          label="Show as"
          value={view}
          choices={Object.fromEntries(views.map((one) => [one, viewNames[one]]))}
          onChange={choose}
        />
      )}
      {isEditable && data && stat && (
        <DialogButton
          size="small"
          dialog={(onClose) => <EditDataDialog opened={{ ...znode, data, stat }} onClose={onClose} />}
        >
          Edit the data
        </DialogButton>
      )}
    </>
  );
  return (
    <Panel title="Data" action={actions}>
      {shown ? (
        <Code label="The znode's data" language={view === 'json' ? 'json' : 'text'} value={shown} maxHeight={360} />
      ) : (
        <Box sx={{ p: 2 }}>
          <Muted>{withheld ?? 'Empty'}</Muted>
        </Box>
      )}
    </Panel>
  );
}

export function ZnodeDetails({ znode, mayWrite }: { znode: Znode; mayWrite: boolean }): ReactElement {
  const { path, acl, stat, readOnly } = znode;
  const isEditable = mayWrite && readOnly === null;
  return (
    <>
      {mayWrite && readOnly !== null && <Notes notes={[readOnly]} />}
      <Data znode={znode} isEditable={isEditable} />
      {acl && stat && (
        <>
          <Panel
            title="Access control list"
            action={
              isEditable && (
                <DialogButton
                  size="small"
                  dialog={(onClose) => <AclDialog path={path} acl={acl} aversion={stat.aversion} onClose={onClose} />}
                >
                  Edit the ACL
                </DialogButton>
              )
            }
          >
            <RecordTable label="ACL" rows={withIds(acl)} columns={aclColumns} />
          </Panel>
          <Access path={path} />
          <Panel title="Stat">
            <Stat stat={stat} />
          </Panel>
        </>
      )}
    </>
  );
}
