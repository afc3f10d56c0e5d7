import type { InstanceMatch } from '@quorate/contract';
import type { ReactElement } from 'react';
import { NoServices } from '../services/ServiceList';
import { ExpiryNote, StatusFilter } from '../services/status';
import { Page } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { instanceColumns, ofMatches, serviceColumn } from './columns';

const { instance, status, metadata, registered, actions } = instanceColumns;
const columns: Column<InstanceMatch>[] = [
  serviceColumn,
  ...[instance, status, metadata, registered, actions].map(ofMatches),
];

export function InstanceSearch(): ReactElement {
  return (
    <Page title="Instances" subtitle="Those of every service. Search by service, id, address, session or key=value.">
      <ExpiryNote />
      <ResourceList
        resource="matches"
        noun="instances"
        columns={columns}
        sort={{ field: 'status', order: 'ASC' }}
        filters={<StatusFilter more={{ 'not-up': 'Not up' }} />}
        empty={<NoServices />}
      />
    </Page>
  );
}
