import PeopleOutlined from '@mui/icons-material/PeopleOutlined';
import { Card } from '@mui/material';
import type { ReactElement } from 'react';
import { Navigate } from 'react-router-dom';
import { useIdentity, useMay } from '../access/identity';
import { OverviewPage } from '../overview/OverviewPage';
import { Page } from '../ui/Page';
import { EmptyState } from '../ui/states';

/** The overview is of the whole platform, so a user whose roles are for some apps starts at those. */
export function HomePage(): ReactElement {
  const may = useMay();
  const { username } = useIdentity();
  if (may('ensemble:read')) return <OverviewPage />;
  if (may('services:read')) return <Navigate to="/services" replace />;
  return (
    <Page title="Welcome">
      <Card>
        <EmptyState icon={<PeopleOutlined />} title="You have no role yet">
          Ask an admin to give the user <strong>{username}</strong> a role, under Access.
        </EmptyState>
      </Card>
    </Page>
  );
}
