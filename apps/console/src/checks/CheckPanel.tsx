import MonitorHeartOutlined from '@mui/icons-material/MonitorHeartOutlined';
import { Button, Card, Typography } from '@mui/material';
import type { Check } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useMayChangeService } from '../access/identity';
import { dataProvider } from '../api/data-provider';
import { reads } from '../api/queries';
import { ChangeDialog } from '../ui/ChangeDialog';
import { Ago, Detail, Facts } from '../ui/fields';
import { countOf, formatDuration } from '../ui/format';
import { Panel } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/states';
import { CheckDialog, passRules } from './CheckDialog';

function CheckFacts({ check }: { check: Check }): ReactElement {
  return (
    <Facts
      facts={{
        Probe: (
          <>
            <code>{check.kind === 'http' ? `GET ${check.path}` : 'TCP connect'}</code>
            <Detail>{passRules[check.kind]}</Detail>
          </>
        ),
        Interval: formatDuration(check.intervalMs),
        Timeout: formatDuration(check.timeoutMs),
        'Unhealthy after': countOf(check.failuresToUnhealthy, 'failure', 'failures in a row'),
        'Up again after': countOf(check.passesToHealthy, 'pass', 'passes in a row'),
        'Set by': (
          <>
            {check.author}, <Ago time={check.time} />
          </>
        ),
      }}
    />
  );
}

export function CheckPanel({ service }: { service: string }): ReactElement {
  const query = useQuery(reads.check(service));
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const mayChange = useMayChangeService(service);
  const close = (): void => setDialog(undefined);
  const none = (
    <Card>
      <EmptyState
        icon={<MonitorHeartOutlined />}
        title="This service has no health check"
        action={
          mayChange && (
            <Button variant="contained" onClick={() => setDialog('edit')}>
              Add a check
            </Button>
          )
        }
      >
        A session shows only that a process is alive. A check asks each instance over HTTP or TCP, and takes one that
        keeps failing out of service. If all fail, consumers keep them all, so a faulty check cannot empty the service.
      </EmptyState>
    </Card>
  );
  const actions = mayChange && (
    <>
      <Button size="small" color="error" onClick={() => setDialog('remove')}>
        Remove the check
      </Button>
      <Button size="small" variant="outlined" onClick={() => setDialog('edit')}>
        Edit the check
      </Button>
    </>
  );
  return (
    <>
      <Loaded query={query}>
        {(check) =>
          check ? (
            <Panel title={`${check.kind.toUpperCase()} check`} action={actions}>
              <CheckFacts check={check} />
            </Panel>
          ) : (
            none
          )
        }
      </Loaded>
      {dialog === 'edit' && <CheckDialog service={service} check={query.data ?? null} onClose={close} />}
      {dialog === 'remove' && (
        <ChangeDialog
          title={`Remove the check of ${service}`}
          action="Remove"
          color="error"
          change={() => dataProvider.removeCheck(service).then(() => 'Removed the health check')}
          onClose={close}
        >
          <Typography color="textSecondary">
            Instances that are unhealthy because they fail it will take calls again.
          </Typography>
        </ChangeDialog>
      )}
    </>
  );
}
