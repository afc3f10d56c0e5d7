import DnsOutlined from '@mui/icons-material/DnsOutlined';
import type { Instance, InstanceCounts } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { ExpiryNote, StatusFilter } from '../services/status';
import { links } from '../ui/links';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { instanceColumns } from './columns';

const columns: Column<Instance>[] = Object.values(instanceColumns);

function NoInstances({ service }: { service: string }): ReactElement {
  return (
    <EmptyState icon={<DnsOutlined />} title="No instance is registered">
      An instance appears here the moment it registers under this name. If there were some,{' '}
      <Link to={links.service(service, 'timeline')}>the timeline</Link> tells when they left, and why.
    </EmptyState>
  );
}

export function InstanceList({ service, counts }: { service: string; counts?: InstanceCounts }): ReactElement {
  return (
    <>
      <ExpiryNote />
      <ResourceList
        resource="instances"
        parent={service}
        noun="instances"
        columns={columns}
        sort={{ field: 'address', order: 'ASC' }}
        filters={<StatusFilter counts={counts} />}
        empty={<NoInstances service={service} />}
      />
    </>
  );
}
