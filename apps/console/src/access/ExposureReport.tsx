import VerifiedUserOutlined from '@mui/icons-material/VerifiedUserOutlined';
import { Box } from '@mui/material';
import type { ZnodeFindings } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { reads } from '../api/queries';
import { LongTable } from '../ui/batches';
import { Facts } from '../ui/fields';
import { Notes } from '../ui/Notes';
import { Panel } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { PathField } from '../znodes/PathField';
import { PermissionTags } from '../znodes/PermissionTags';
import { gapsOf, pathColumn } from '../znodes/walk';

const columns: Column<ZnodeFindings['znodes'][number]>[] = [
  pathColumn,
  { label: 'Anyone may', render: ({ permissions = [] }) => <PermissionTags permissions={permissions} /> },
];

function WorldWritable(): ReactElement {
  const [path, setPath] = useState('/');
  const query = useQuery(reads.worldWritable(path));
  return (
    <Panel
      title="World-writable znodes"
      action={
        <Box sx={{ flex: '0 1 340px' }}>
          <PathField label="Look below" path={path} onChange={setPath} />
        </Box>
      }
    >
      <Loaded query={query}>
        {(findings) => (
          <>
            <Notes notes={gapsOf(findings)} />
            {findings.znodes.length > 0 ? (
              <LongTable label="World-writable znodes" noun="znode" rows={findings.znodes} columns={columns} />
            ) : (
              <EmptyState icon={<VerifiedUserOutlined />} title="None found">
                Stock clients create znodes that anyone may change, unless they are given an ACL. Those are listed here.
              </EmptyState>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export const anonymousAccessOf = (trustedNetworks: string[]): string =>
  trustedNetworks.length === 0
    ? 'Not allowed'
    : `May register, discover and read config from ${trustedNetworks.join(', ')}`;

export function ExposureReport(): ReactElement {
  return (
    <>
      <Loaded query={useQuery(reads.exposure())}>
        {({ pathPolicy, trustedNetworks, findings }) => (
          <>
            <Notes notes={findings} severity="warning" />
            <Panel title="The ZooKeeper port">
              <Facts
                facts={{
                  'Path policy': pathPolicy
                    ? 'Enforced by the server, also on znodes that a client left world-writable'
                    : 'Not enforced: the ACL of each znode alone decides',
                  'Anonymous clients': anonymousAccessOf(trustedNetworks),
                }}
              />
            </Panel>
          </>
        )}
      </Loaded>
      <WorldWritable />
    </>
  );
}
