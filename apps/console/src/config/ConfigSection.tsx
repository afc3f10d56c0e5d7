import type { ReactElement, ReactNode } from 'react';
import { useLocation } from 'react-router-dom';
import { useMay } from '../access/identity';
import { Page, PageTabs } from '../ui/Page';

const tabs = [
  { to: '/config', label: 'Contexts' },
  { to: '/config-search', label: 'Search' },
  { to: '/config-deleted', label: 'Deleted' },
  { to: '/config-webhooks', label: 'Webhooks', needs: 'webhooks:manage' as const },
];

/** The frame of the pages that span all contexts. */
export function ConfigSection(props: { subtitle: string; actions?: ReactNode; children: ReactNode }): ReactElement {
  const may = useMay();
  const current = `/${useLocation().pathname.split('/')[1]}`;
  return (
    <Page title="Config" subtitle={props.subtitle} actions={props.actions}>
      <PageTabs
        label="Views of all config"
        current={current}
        tabs={tabs
          .filter(({ needs, to }) => !needs || may(needs) || to === current)
          .map(({ to, label }) => ({ value: to, to, label }))}
      />
      {props.children}
    </Page>
  );
}
