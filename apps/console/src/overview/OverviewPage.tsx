import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import { Card } from '@mui/material';
import type { AuditRow, Overview } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { Link, useNavigate } from 'react-router-dom';
import { anonymousAccessOf } from '../access/ExposureReport';
import { reads } from '../api/queries';
import { auditColumns } from '../audit/AuditList';
import { engineNames } from '../ensemble/quorum';
import { ExpiryNote } from '../services/status';
import { LiveChart } from '../timeline/LiveChart';
import { Facts } from '../ui/fields';
import { links } from '../ui/links';
import { Notes } from '../ui/Notes';
import { Columns, Page, Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { Health } from './Health';
import { Tiles } from './Tiles';

const pagination = { page: 1, perPage: 4 };
const releaseColumns: Column<AuditRow>[] = [auditColumns.what, auditColumns.target, auditColumns.when];
const databaseNames: Record<Overview['database'], string> = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

function Activity(): ReactElement {
  const navigate = useNavigate();
  return (
    <Panel title="The last hour" action={<Link to="/timeline">Timeline</Link>}>
      <LiveChart query={{ minutes: 60, buckets: 60 }} onPick={(span) => void navigate(links.timeline(span))} />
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
            <Notes notes={overview.warnings} severity="warning" />
            <Tiles overview={overview} />
            <Health overview={overview} />
            <ExpiryNote />
            <Columns minWidth={440}>
              <Activity />
              <Releases />
            </Columns>
            <Card component="section" aria-label="Set-up">
              <Facts
                facts={{
                  Server: engineNames[overview.engine],
                  Database: databaseNames[overview.database],
                  'Anonymous clients': anonymousAccessOf(overview.trustedNetworks),
                }}
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
