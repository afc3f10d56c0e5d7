import { useLocation } from 'react-router-dom';
import { route } from '../api/http';

/** A list's address, with its filters as react-admin reads them. */
const filtered = (path: string, filter: object): string => path + route`?filter=${JSON.stringify(filter)}`;

export const links = {
  troubledServices: () => `${filtered('/services', { troubled: 'true' })}&sort=trouble&order=DESC`,
  service: (name: string, tab?: string) => route`/services/${name}` + (tab ? `/${tab}` : ''),
  instances: (filter: { status?: string; q?: string }) => filtered('/instances', filter),
  instance: (service: string, id: string) => route`/services/${service}/instances/${id}`,
  timeline: (span: { since: string; until: string }) => filtered('/timeline', span),
  config: (context: string, tab?: string) => route`/config/${context}` + (tab ? `/${tab}` : ''),
  key: (context: string, key: string) => route`/config/${context}?q=${key}`,
  comparison: (context: string, other: string) => route`/config/${context}/compare?with=${other}`,
  proposal: (id: string) => route`/approvals/${id}`,
  release: (context: string, revision: number) => route`/config/${context}/releases/${revision}`,
  session: (id: string) => route`/sessions/${id}`,
  znode: (path: string) => `/znodes${path === '/' ? '' : path.split('/').map(encodeURIComponent).join('/')}`,
  auditRow: (id: string) => route`/audit/${id}`,
};

/** A browser resolves these within an address, so the API would never see them. */
export const isDots = (name: string): boolean => name === '.' || name === '..';

export const NO_DOTS = 'A name cannot be “.” or “..”.';

/** The path's segments after the resource. The router's own parameters decode twice, making `%2F` in a name a slash. */
export function segmentsOf(pathname: string): string[] {
  return pathname.split('/').slice(2).filter(Boolean).map(decodeURIComponent);
}

export function useSegments(): string[] {
  return segmentsOf(useLocation().pathname);
}
