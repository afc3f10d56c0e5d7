import SearchOff from '@mui/icons-material/SearchOff';
import { Box, Card, Stack } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { Link, useNavigate } from 'react-router-dom';
import { useMay } from '../access/identity';
import { reads } from '../api/queries';
import { Check } from '../ui/Check';
import { links, useSegments } from '../ui/links';
import { Notes } from '../ui/Notes';
import { CardBar, Page } from '../ui/Page';
import { RecordTable } from '../ui/RecordTable';
import { SearchField } from '../ui/SearchField';
import { EmptyState, Loaded } from '../ui/states';
import { useSettled } from '../ui/use-settled';
import { PathField } from './PathField';
import { ancestorsOf, nameOf } from './paths';
import { gapsOf, pathColumn } from './walk';
import { ZnodeDetails } from './ZnodeDetails';
import { ZnodeActions } from './ZnodeDialogs';
import { ZnodeTree } from './ZnodeTree';

const findingColumns = [pathColumn];

function Findings({ below, text }: { below: string; text: string }): ReactElement {
  return (
    <Loaded query={useQuery(reads.znodeSearch(below, text))}>
      {(findings) => (
        <>
          <Notes notes={gapsOf(findings)} />
          {findings.znodes.length > 0 ? (
            <RecordTable label="Znodes that match" rows={findings.znodes} columns={findingColumns} />
          ) : (
            <EmptyState icon={<SearchOff />} title="No znode has that in its name" />
          )}
        </>
      )}
    </Loaded>
  );
}

function Finder({ path }: { path: string }): ReactElement {
  const [search, setSearch] = useState('');
  const [below, setBelow] = useState<string>();
  const text = useSettled(search.trim());
  return (
    <Card component="section" aria-label="Tree" sx={{ position: { lg: 'sticky' }, top: 16 }}>
      <CardBar>
        <SearchField label="Search znodes" value={search} onChange={setSearch} />
        {text && (below ?? path) !== '/' && (
          <Check
            label={`Only below ${nameOf(below ?? path)}`}
            checked={below !== undefined}
            onChange={(isOn) => setBelow(isOn ? path : undefined)}
          />
        )}
      </CardBar>
      <Box sx={{ maxHeight: { xs: 320, lg: 'calc(100vh - 260px)' }, overflow: 'auto' }}>
        {text && <Findings below={below ?? '/'} text={text} />}
        <div hidden={text !== ''}>
          <ZnodeTree selected={path} />
        </div>
      </Box>
    </Card>
  );
}

export function ZnodeBrowser(): ReactElement {
  const navigate = useNavigate();
  const path = `/${useSegments().join('/')}`;
  const trail = ancestorsOf(path).map((above) => ({ label: nameOf(above) || 'Znodes', to: links.znode(above) }));
  const query = useQuery(reads.znode(path));
  const mayWrite = useMay()('znodes:write');
  return (
    <Page
      title={nameOf(path) || 'Znodes'}
      trail={trail.length > 0 ? trail : undefined}
      subtitle={
        path === '/' && (
          <>
            The tree as a ZooKeeper client sees it. See also <Link to="/access/exposure">what is world-writable</Link>.
          </>
        )
      }
      actions={mayWrite && query.isSuccess && <ZnodeActions znode={query.data} />}
    >
      <PathField label="Path" path={path} onChange={(typed) => void navigate(links.znode(typed))} />
      <Box
        sx={{
          display: 'grid',
          gap: 2.5,
          alignItems: 'start',
          gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: '340px minmax(0, 1fr)' },
        }}
      >
        <Finder path={path} />
        <Stack spacing={2.5}>
          <Loaded query={query}>{(znode) => <ZnodeDetails key={path} znode={znode} mayWrite={mayWrite} />}</Loaded>
        </Stack>
      </Box>
    </Page>
  );
}
