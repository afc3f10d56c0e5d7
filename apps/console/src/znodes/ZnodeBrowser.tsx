import AccountTreeOutlined from '@mui/icons-material/AccountTreeOutlined';
import { Box, OutlinedInput, Stack } from '@mui/material';
import type { ZnodeChild } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, SyntheticEvent } from 'react';
import { useNavigate } from 'react-router-dom';
import { hasCode } from '../api/http';
import { reads } from '../api/queries';
import { MONO } from '../shell/theme';
import { Cluster, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Columns, Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState, Loaded, useSteadyError } from '../ui/states';
import { ZnodeDetails } from './ZnodeDetails';

const columns: Column<ZnodeChild>[] = [
  {
    label: 'Name',
    sort: 'name',
    render: ({ name, path, stat }) => (
      <Cluster style={{ overflowWrap: 'anywhere' }}>
        <RowLink to={links.znode(path)}>{name}</RowLink>
        {stat?.ephemeralOwner && <Tag tone="info">Ephemeral</Tag>}
        {!stat && <Tag>No access</Tag>}
      </Cluster>
    ),
  },
  { label: 'Children', align: 'right', width: 90, render: ({ stat }) => stat && formatNumber(stat.numChildren) },
  { label: 'Bytes', align: 'right', width: 90, render: ({ stat }) => stat && formatNumber(stat.dataLength) },
];

function PathField({ path }: { path: string }): ReactElement {
  const navigate = useNavigate();
  function go(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget).get('path') as string;
    void navigate(links.znode(`/${typed.trim().split('/').filter(Boolean).join('/')}`));
  }
  return (
    <Box component="form" onSubmit={go}>
      <OutlinedInput
        key={path}
        name="path"
        size="small"
        fullWidth
        defaultValue={path}
        inputProps={{ 'aria-label': 'Path', spellCheck: false, autoComplete: 'off' }}
        startAdornment={<AccountTreeOutlined fontSize="small" sx={{ color: 'text.secondary', mr: 1 }} />}
        sx={{ fontFamily: MONO, fontVariantLigatures: 'none', bgcolor: 'background.paper' }}
      />
    </Box>
  );
}

export function ZnodeBrowser(): ReactElement {
  const names = useSegments();
  const pathTo = (depth: number): string => `/${names.slice(0, depth).join('/')}`;
  const path = pathTo(names.length);
  const trail = names.map((_, depth) => ({ label: names[depth - 1] ?? 'Znodes', to: links.znode(pathTo(depth)) }));
  const znode = useQuery(reads.znode(path));
  const error = useSteadyError(znode);
  return (
    <Page
      title={names.at(-1) ?? 'Znodes'}
      trail={names.length > 0 ? trail : undefined}
      subtitle={names.length === 0 && 'The tree as a ZooKeeper client sees it. Open a child, or type a path.'}
    >
      <PathField path={path} />
      <Columns minWidth={420}>
        {!hasCode(error, 'not-found', 'invalid-request') && (
          <div>
            <ResourceList
              resource="znodes"
              parent={path}
              noun="children"
              columns={columns}
              sort={{ field: 'name', order: 'ASC' }}
              polled
              empty={<EmptyState icon={<AccountTreeOutlined />} title="No children" />}
            />
          </div>
        )}
        <Stack spacing={2.5}>
          <Loaded query={znode}>{(node) => <ZnodeDetails znode={node} />}</Loaded>
        </Stack>
      </Columns>
    </Page>
  );
}
