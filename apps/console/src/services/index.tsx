import type { ResourceProps } from 'react-admin';
import { Route } from 'react-router-dom';
import { InstancePage } from '../instances/InstancePage';
import { ServiceList } from './ServiceList';
import { ServicePage } from './ServicePage';

export const services: ResourceProps = {
  name: 'services',
  list: ServiceList,
  children: (
    <>
      <Route path=":name/:tab?" element={<ServicePage />} />
      <Route path=":name/instances/:id" element={<InstancePage />} />
    </>
  ),
};
