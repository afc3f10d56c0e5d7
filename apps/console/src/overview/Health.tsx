import CheckCircleOutlined from '@mui/icons-material/CheckCircleOutlined';
import ErrorOutlineOutlined from '@mui/icons-material/ErrorOutlineOutlined';
import HelpOutlineOutlined from '@mui/icons-material/HelpOutlineOutlined';
import { alpha, Box, Card, Typography, useTheme } from '@mui/material';
import type { InstanceMatch, Overview } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { instanceColumns, ofMatches, serviceColumn } from '../instances/columns';
import { useIsCutOff } from '../live/link-context';
import { NoServices, troubleColumns } from '../services/ServiceList';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Panel } from '../ui/Page';
import { RecordTable, type Column } from '../ui/RecordTable';
import { verdictOn } from './verdict';

const SHOWN_ROWS = 6;

const { instance, status, actions } = instanceColumns;
const columns: Column<InstanceMatch>[] = [
  { ...serviceColumn, width: '22%' },
  ...[{ ...instance, width: '22%' }, status, actions].map(ofMatches),
];

function Headline({ overview }: { overview: Overview }): ReactElement {
  const { palette } = useTheme();
  const { tone, headline, detail } = verdictOn(overview);
  // An old reading must not pass for an all-clear.
  const isCutOff = useIsCutOff();
  const color = isCutOff ? palette.text.secondary : palette[tone].main;
  const Icon = isCutOff ? HelpOutlineOutlined : tone === 'success' ? CheckCircleOutlined : ErrorOutlineOutlined;
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1.5, p: 2, bgcolor: alpha(color, 0.07) }}>
      <Icon sx={{ color, fontSize: 32 }} />
      <div>
        <Typography variant="h2" aria-live="polite">
          {isCutOff ? 'The present state is unknown' : headline}
        </Typography>
        <Typography color="textSecondary">{isCutOff ? `Last seen: ${detail}` : detail}</Typography>
      </div>
    </Box>
  );
}

/** What is unhealthy now: the verdict, the worst services, and the instances that are not up. */
export function Health({ overview }: { overview: Overview }): ReactElement {
  const { instances, troubledServices, troubledServiceCount, troubledInstances } = overview;
  if (overview.serviceCount === 0)
    return (
      <Card>
        <NoServices />
      </Card>
    );
  return (
    <>
      <Card component="section" aria-label="Health">
        <Headline overview={overview} />
        {troubledServiceCount > 0 && (
          <RecordTable
            label="services that need attention"
            rows={troubledServices.slice(0, SHOWN_ROWS)}
            columns={troubleColumns}
          />
        )}
        {troubledServiceCount > SHOWN_ROWS && (
          <Box sx={{ px: 2, py: 1.25, borderTop: 1, borderColor: 'divider' }}>
            <Link to={links.troubledServices()}>See all {formatNumber(troubledServiceCount)}</Link>
          </Box>
        )}
      </Card>
      {troubledInstances.length > 0 && (
        <Panel
          title="Instances that are not up"
          action={
            <Link to={links.instances({ status: 'not-up' })}>
              See all {formatNumber(instances.total - instances.up)}
            </Link>
          }
        >
          <RecordTable
            label="instances that are not up"
            rows={troubledInstances.slice(0, SHOWN_ROWS)}
            columns={columns}
          />
        </Panel>
      )}
    </>
  );
}
