import type { ReactElement } from 'react';
import { Admin, CustomRoutes, localStorageStore, Resource } from 'react-admin';
import { Route } from 'react-router-dom';
import { AccessPage } from './access/AccessPage';
import { AccountPage } from './access/AccountPage';
import { authProvider } from './api/auth-provider';
import { dataProvider } from './api/data-provider';
import { queryClient } from './api/queries';
import { ProposalList } from './approvals/ProposalList';
import { ProposalPage } from './approvals/ProposalPage';
import { audit } from './audit';
import { config } from './config';
import { DeletedList } from './config/ContextList';
import { KeySearch } from './config/KeySearch';
import { EnsemblePage } from './ensemble/EnsemblePage';
import { InstanceSearch } from './instances/InstanceSearch';
import { LocksPage } from './locks/LocksPage';
import { services } from './services';
import { sessions } from './sessions';
import { HomePage } from './shell/HomePage';
import { Layout } from './shell/Layout';
import { LoginPage } from './shell/LoginPage';
import { NotFoundPage } from './shell/NotFoundPage';
import { darkTheme, lightTheme } from './shell/theme';
import { TimelinePage } from './timeline/Timeline';
import { Loading } from './ui/states';
import { WebhookList } from './webhooks/WebhookList';
import { znodes } from './znodes';

const browserStore = localStorageStore();

/** react-admin clears its store whenever it shows the login page. The choice of theme should outlast that. */
const store = {
  ...browserStore,
  reset() {
    const theme = browserStore.getItem<string>('theme');
    browserStore.reset();
    if (theme) browserStore.setItem('theme', theme);
  },
};

export function App(): ReactElement {
  return (
    <Admin
      disableTelemetry
      requireAuth
      authProvider={authProvider}
      dataProvider={dataProvider}
      queryClient={queryClient}
      store={store}
      lightTheme={lightTheme}
      darkTheme={darkTheme}
      layout={Layout}
      loading={Loading}
      loginPage={LoginPage}
      dashboard={HomePage}
      catchAll={NotFoundPage}
    >
      <Resource {...services} />
      <Resource {...config} />
      <Resource {...sessions} />
      <Resource {...znodes} />
      <Resource {...audit} />
      <CustomRoutes>
        <Route path="/instances" element={<InstanceSearch />} />
        <Route path="/timeline" element={<TimelinePage />} />
        <Route path="/config-search" element={<KeySearch />} />
        <Route path="/config-deleted" element={<DeletedList />} />
        <Route path="/config-webhooks" element={<WebhookList />} />
        <Route path="/approvals" element={<ProposalList />} />
        <Route path="/approvals/:id" element={<ProposalPage />} />
        <Route path="/ensemble" element={<EnsemblePage />} />
        <Route path="/locks" element={<LocksPage />} />
        <Route path="/access/:view?" element={<AccessPage />} />
        <Route path="/account" element={<AccountPage />} />
      </CustomRoutes>
    </Admin>
  );
}
