import TuneOutlined from '@mui/icons-material/TuneOutlined';
import { Button } from '@mui/material';
import type { Service } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { reads } from '../api/queries';
import { CheckPanel } from '../checks/CheckPanel';
import { InstanceList } from '../instances/InstanceList';
import { OverrideList } from '../instances/OverrideList';
import { AddInstanceButton } from '../instances/PersistentDialogs';
import { NotFoundPage } from '../shell/NotFoundPage';
import { Timeline } from '../timeline/Timeline';
import { Tag } from '../ui/fields';
import { countOf, formatNumber } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Page, PageTabs } from '../ui/Page';
import { ConsumerList } from './ConsumerList';
import { FlagAlerts, flavourNames } from './flags';

interface View {
  tab: string;
  label: string;
  badge?: ReactNode;
  content: ReactElement;
}

/** A service that the registry does not know is null. It may still have a past, and can be given a check. */
function viewsOf(name: string, service: Service | null | undefined): View[] {
  const count = (value?: number): ReactNode => (value ? formatNumber(value) : undefined);
  return [
    {
      tab: '',
      label: 'Instances',
      badge: count(service?.total),
      content: <InstanceList service={name} counts={service ?? undefined} />,
    },
    { tab: 'timeline', label: 'Timeline', content: <Timeline service={name} /> },
    {
      tab: 'consumers',
      label: 'Consumers',
      badge: count(service?.consumerCount),
      content: <ConsumerList service={name} />,
    },
    {
      tab: 'check',
      label: 'Health check',
      badge: service?.check?.toUpperCase(),
      content: <CheckPanel service={name} />,
    },
    {
      tab: 'overrides',
      label: 'Overrides',
      badge: count(service?.overrideCount),
      content: <OverrideList service={name} />,
    },
  ];
}

function summaryOf(service: Service | null | undefined): string {
  if (!service) return service === null ? 'Not in the registry' : 'Service';
  const health = `${formatNumber(service.up)} of ${countOf(service.total, 'instance')} up`;
  return [health, ...service.flavours.map((flavour) => flavourNames[flavour])].join(' · ');
}

export function ServicePage(): ReactElement {
  const [name, current = ''] = useSegments();
  const service = useQuery(reads.service(name)).data;
  const views = viewsOf(name, service);
  const view = views.find(({ tab }) => tab === current);
  if (!view) return <NotFoundPage />;
  return (
    <Page
      title={name}
      trail={[{ label: 'Services', to: '/services' }]}
      subtitle={summaryOf(service)}
      actions={
        <>
          <AddInstanceButton service={name} />
          <Button component={Link} to={links.config(name)} variant="outlined" startIcon={<TuneOutlined />}>
            Open its config
          </Button>
        </>
      }
    >
      {service && <FlagAlerts flags={service.flags} />}
      <PageTabs
        label="Views of the service"
        current={current}
        tabs={views.map(({ tab, label, badge }) => ({
          value: tab,
          to: links.service(name, tab),
          label: (
            <>
              {label} {badge && <Tag>{badge}</Tag>}
            </>
          ),
        }))}
      />
      <Fragment key={name}>{view.content}</Fragment>
    </Page>
  );
}
