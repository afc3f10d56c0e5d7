import type { ResourceProps } from 'react-admin';
import { Route } from 'react-router-dom';
import { InstanceList } from './InstanceList';
import { ServiceList } from './ServiceList';

export const services: ResourceProps = {
  name: 'services',
  list: ServiceList,
  children: <Route path=":name" element={<InstanceList />} />,
};
