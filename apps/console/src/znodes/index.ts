import type { ResourceProps } from 'react-admin';
import { lazyPart } from '../ui/lazy';

export const znodes: ResourceProps = {
  name: 'znodes',
  list: lazyPart('znode browser', async () => (await import('./ZnodeBrowser')).ZnodeBrowser),
};
