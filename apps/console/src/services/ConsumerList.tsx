import CallSplitOutlined from '@mui/icons-material/CallSplitOutlined';
import type { Consumer } from '@quorate/contract';
import type { ReactElement } from 'react';
import { SessionLink } from '../instances/cells';
import { Ago, Muted } from '../ui/fields';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';

const kindNames: Record<Consumer['kind'], string> = { sdk: 'Quorate SDK', dubbo2: 'Dubbo 2' };

const columns: Column<Consumer>[] = [
  { label: 'App', sort: 'app', render: ({ app }) => app ?? <Muted>Unnamed</Muted> },
  { label: 'Address', sort: 'address', render: ({ address }) => address && <code>{address}</code> },
  { label: 'Through', sort: 'kind', render: ({ kind }) => kindNames[kind] },
  { label: 'Session', render: ({ sessionId }) => <SessionLink id={sessionId} /> },
  { label: 'Subscribed', sort: 'since', render: ({ since }) => <Ago time={since} /> },
];

export function ConsumerList({ service }: { service: string }): ReactElement {
  return (
    <ResourceList
      resource="consumers"
      parent={service}
      noun="consumers"
      columns={columns}
      sort={{ field: 'app', order: 'ASC' }}
      empty={
        <EmptyState icon={<CallSplitOutlined />} title="No consumer is known">
          Subscribers through the SDK and Dubbo 2 consumers appear here. Curator, Spring Cloud and Dubbo 3 do not say
          what they consume, so this service may have callers all the same.
        </EmptyState>
      }
    />
  );
}
