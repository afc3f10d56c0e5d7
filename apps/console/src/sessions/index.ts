import type { ResourceProps } from 'react-admin';
import { SessionList } from './SessionList';

export const sessions: ResourceProps = { name: 'sessions', list: SessionList };
