import Search from '@mui/icons-material/Search';
import type { ConfigMatch } from '@quorate/contract';
import type { ReactElement } from 'react';
import { links } from '../ui/links';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { ConfigSection } from './ConfigSection';
import { ValuePreview } from './ValuePreview';

const columns: Column<ConfigMatch>[] = [
  { label: 'Context', sort: 'context', render: ({ context }) => context },
  {
    label: 'Key',
    sort: 'key',
    render: ({ context, key }) => (
      <RowLink to={links.key(context, key)}>
        <code>{key}</code>
      </RowLink>
    ),
  },
  { label: 'Value', render: ({ value }) => <ValuePreview text={value} /> },
];

export function KeySearch(): ReactElement {
  return (
    <ConfigSection subtitle="Find a key or a value in every context that you may read.">
      <ResourceList
        resource="keys"
        noun="keys and values"
        columns={columns}
        sort={{ field: 'context', order: 'ASC' }}
        searchFirst
        empty={
          <EmptyState icon={<Search />} title="Type a part of a key or a value">
            Such as the name of a host that is going away. Secret values are not searched.
          </EmptyState>
        }
      />
    </ConfigSection>
  );
}
