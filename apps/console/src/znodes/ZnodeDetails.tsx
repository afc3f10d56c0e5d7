import { Box } from '@mui/material';
import type { AclEntry, Znode, ZnodeStat } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { Cluster, CodeBlock, Facts, Muted, Tag } from '../ui/fields';
import { countOf, formatMoment } from '../ui/format';
import { links } from '../ui/links';
import { Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';

const aclColumns: Column<{ id: string; entry: AclEntry }>[] = [
  { label: 'Who', render: ({ entry }) => <code>{`${entry.scheme}:${entry.id}`}</code> },
  {
    label: 'May',
    render: ({ entry }) => (
      <Cluster>
        {entry.permissions.length === 0 && <Muted>Do nothing</Muted>}
        {entry.permissions.map((permission) => (
          <Tag key={permission} tone={permission === 'read' ? 'info' : 'warning'}>
            {permission}
          </Tag>
        ))}
      </Cluster>
    ),
  },
];

function Stat({ stat }: { stat: ZnodeStat }): ReactElement {
  const owner = stat.ephemeralOwner;
  return (
    <Facts
      facts={{
        Created: formatMoment(stat.ctime),
        Modified: formatMoment(stat.mtime),
        'Owning session': owner && (
          <Link to={links.session(owner)}>
            <code>{owner}</code>
          </Link>
        ),
        Versions: `data ${stat.version}, children ${stat.cversion}, ACL ${stat.aversion}`,
        czxid: <code>{stat.czxid}</code>,
        mzxid: <code>{stat.mzxid}</code>,
        pzxid: <code>{stat.pzxid}</code>,
      }}
    />
  );
}

export function ZnodeDetails({ znode: { data, withheld, acl, stat } }: { znode: Znode }): ReactElement {
  const size = stat && countOf(stat.dataLength, 'byte') + (data?.encoding === 'base64' ? ', not text: in Base64' : '');
  return (
    <>
      <Panel title="Data" action={<Muted>{size}</Muted>}>
        <Box sx={{ p: 2 }}>
          {data?.value ? <CodeBlock>{data.value}</CodeBlock> : <Muted>{withheld ?? 'Empty'}</Muted>}
        </Box>
      </Panel>
      {acl && (
        <Panel title="Access control list">
          <RecordTable label="ACL" rows={acl.map((entry, index) => ({ id: `${index}`, entry }))} columns={aclColumns} />
        </Panel>
      )}
      {stat && (
        <Panel title="Stat">
          <Stat stat={stat} />
        </Panel>
      )}
    </>
  );
}
