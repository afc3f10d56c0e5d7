import type { ResourceProps } from 'react-admin';
import { Route } from 'react-router-dom';
import { AuditList } from './AuditList';
import { AuditPage } from './AuditPage';

export const audit: ResourceProps = {
  name: 'audit',
  list: AuditList,
  children: <Route path=":id" element={<AuditPage />} />,
};
