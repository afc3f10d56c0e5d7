import type { ResourceProps } from 'react-admin';
import { Route } from 'react-router-dom';
import { SessionList } from './SessionList';
import { SessionPage } from './SessionPage';

export const sessions: ResourceProps = {
  name: 'sessions',
  list: SessionList,
  children: <Route path=":id" element={<SessionPage />} />,
};
