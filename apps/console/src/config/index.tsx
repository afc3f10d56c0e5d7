import type { ResourceProps } from 'react-admin';
import { Route } from 'react-router-dom';
import { ContextList } from './ContextList';
import { ContextPage } from './ContextPage';
import { ReleasePage } from './ReleasePage';

export const config: ResourceProps = {
  name: 'config',
  list: ContextList,
  children: (
    <>
      <Route path=":context/:tab?" element={<ContextPage />} />
      <Route path=":context/releases/:revision" element={<ReleasePage />} />
    </>
  ),
};
