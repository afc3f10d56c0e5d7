import type { ResourceProps } from 'react-admin';
import { ZnodeBrowser } from './ZnodeBrowser';

export const znodes: ResourceProps = { name: 'znodes', list: ZnodeBrowser };
