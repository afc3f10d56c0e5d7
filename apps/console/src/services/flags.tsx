import { Alert } from '@mui/material';
import type { Flavour, ServiceFlag } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Tag } from '../ui/fields';

export const flavourNames: Record<Flavour, string> = {
  spring: 'Spring Cloud',
  curator: 'Curator',
  dubbo3: 'Dubbo 3',
  dubbo2: 'Dubbo 2',
};

const flagLooks: Record<ServiceFlag['kind'], { label: string; tone: 'error' | 'warning' }> = {
  'none-up': { label: 'None up', tone: 'error' },
  'mixed-flavours': { label: 'Mixed flavours', tone: 'warning' },
  'bad-nodes': { label: 'Unreadable nodes', tone: 'warning' },
  'large-child-list': { label: 'Large child list', tone: 'warning' },
  'not-rewritable': { label: 'Not rewritable', tone: 'warning' },
};

export function FlagTags({ flags }: { flags: ServiceFlag[] }): ReactElement[] {
  return flags.map(({ kind, message }) => (
    <Tag key={kind} tone={flagLooks[kind].tone} title={message}>
      {flagLooks[kind].label}
    </Tag>
  ));
}

export function FlagAlerts({ flags }: { flags: ServiceFlag[] }): ReactElement[] {
  return flags.map(({ kind, message }) => (
    <Alert key={kind} severity={flagLooks[kind].tone} role="note">
      <strong>{flagLooks[kind].label}.</strong> {message}
    </Alert>
  ));
}
