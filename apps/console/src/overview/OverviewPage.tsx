import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import { Alert, Card } from '@mui/material';
import type { AuditRow, Overview, Service } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { Link } from 'react-router-dom';
import { reads } from '../api/queries';
import { auditColumns } from '../audit/AuditList';
import { engineNames } from '../ensemble/quorum';
import { NoServices, serviceColumns } from '../services/ServiceList';
import { Facts } from '../ui/fields';
import { Columns, Page, Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { Tiles } from './Tiles';

const pagination = { page: 1, perPage: 6 };
const releaseColumns: Column<AuditRow>[] = [auditColumns.what, auditColumns.target, auditColumns.when];
const databaseNames: Record<Overview['database'], string> = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

/** The services in the worst state, or the largest while all is well. */
function Services({ overview: { instances } }: { overview: Overview }): ReactElement {
  const status = (['unhealthy', 'suspect'] as const).find((candidate) => instances[candidate] > 0);
  const sort = { field: status ?? 'total', order: 'DESC' } as const;
  const services = useGetList<Service>('services', { pagination, sort, filter: { status } });
  return (
    <Panel
      title={status ? `Services with ${status} instances` : 'Largest services'}
      action={<Link to="/services">All services</Link>}
    >
      <Loaded query={services}>
        {(rows) =>
          rows.length > 0 ? <RecordTable label="services" rows={rows} columns={serviceColumns} /> : <NoServices />
        }
      </Loaded>
    </Panel>
  );
}

function Releases(): ReactElement {
  const sort = { field: 'time', order: 'DESC' } as const;
  const releases = useGetList<AuditRow>('audit', { pagination, sort, filter: { action: 'config.release' } });
  return (
    <Panel title="Latest releases" action={<Link to="/audit">Audit log</Link>}>
      <Loaded query={releases}>
        {(rows) =>
          rows.length > 0 ? (
            <RecordTable label="releases" rows={rows} columns={releaseColumns} />
          ) : (
            <EmptyState icon={<HistoryOutlined />} title="Nothing has been published yet">
              <Link to="/config">Add a key</Link> and publish it. Running instances get it without a restart.
            </EmptyState>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function OverviewPage(): ReactElement {
  const query = useQuery(reads.overview());
  return (
    <Page title="Overview">
      <Loaded query={query}>
        {(overview) => (
          <>
            {overview.warnings.map((warning) => (
              <Alert key={warning} severity="warning" role="note">
                {warning}
              </Alert>
            ))}
            <Tiles overview={overview} />
            <Columns minWidth={440}>
              <Services overview={overview} />
              <Releases />
            </Columns>
            <Card component="section" aria-label="Set-up">
              <Facts
                facts={{
                  Server: engineNames[overview.engine],
                  'Audit database': databaseNames[overview.database],
                  'Anonymous clients':
                    overview.trustedNetworks.length === 0
                      ? 'Not allowed'
                      : `May register, discover and read config from ${overview.trustedNetworks.join(', ')}`,
                }}
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
