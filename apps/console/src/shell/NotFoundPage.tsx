import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { Page } from '../ui/Page';

export function NotFoundPage(): ReactElement {
  return (
    <Page title="No such page" subtitle="The address may be mistyped or cut short.">
      <Link to="/">Go to the overview</Link>
    </Page>
  );
}
