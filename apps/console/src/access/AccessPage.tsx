import Add from '@mui/icons-material/Add';
import type { Permission } from '@quorate/contract';
import type { ComponentType, ReactElement } from 'react';
import { Navigate } from 'react-router-dom';
import { NotFoundPage } from '../shell/NotFoundPage';
import { DialogButton, type Closable } from '../ui/dialogs';
import { useSegments } from '../ui/links';
import { Page, PageTabs } from '../ui/Page';
import { CredentialList, NewCredentialDialog } from './CredentialList';
import { ExposureReport } from './ExposureReport';
import { useMay } from './identity';
import { NewTokenDialog, TokenList } from './TokenList';
import { NewUserDialog, UserList } from './UserList';

interface View {
  value: string;
  label: string;
  subtitle: string;
  needs?: Permission;
  Content: ComponentType;
  create?: { label: string; Dialog: ComponentType<Closable> };
}

const views: View[] = [
  {
    value: 'users',
    label: 'Users',
    subtitle: 'Who may use the console and the API. A role holds everywhere, or for one app or profile.',
    needs: 'users:manage',
    Content: UserList,
    create: { label: 'Add a user', Dialog: NewUserDialog },
  },
  {
    value: 'tokens',
    label: 'Tokens',
    subtitle: 'For scripts, CI and the command line. A token acts as its owner.',
    Content: TokenList,
    create: { label: 'Create a token', Dialog: NewTokenDialog },
  },
  {
    value: 'credentials',
    label: 'Credentials',
    subtitle: 'Logins for the ZooKeeper port, for services and for operators.',
    needs: 'credentials:manage',
    Content: CredentialList,
    create: { label: 'Issue a credential', Dialog: NewCredentialDialog },
  },
  {
    value: 'exposure',
    label: 'Exposure',
    subtitle: 'What a client on the ZooKeeper port can do without a credential.',
    needs: 'znodes:read',
    Content: ExposureReport,
  },
];

export function AccessPage(): ReactElement {
  const [current] = useSegments();
  const may = useMay();
  const offered = views.filter(({ needs, value }) => !needs || may(needs) || value === current);
  if (!current) return <Navigate to={`/access/${offered[0].value}`} replace />;
  const view = offered.find(({ value }) => value === current);
  if (!view) return <NotFoundPage />;
  const { create, needs } = view;
  return (
    <Page
      title="Access"
      subtitle={view.subtitle}
      actions={
        create &&
        (!needs || may(needs)) && (
          <DialogButton variant="contained" startIcon={<Add />} dialog={(close) => <create.Dialog onClose={close} />}>
            {create.label}
          </DialogButton>
        )
      }
    >
      <PageTabs
        label="Kinds of access"
        current={current}
        tabs={offered.map(({ value, label }) => ({ value, label, to: `/access/${value}` }))}
      />
      <view.Content />
    </Page>
  );
}
