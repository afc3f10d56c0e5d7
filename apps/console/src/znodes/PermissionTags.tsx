import type { AclPermission } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Cluster, Muted, Tag } from '../ui/fields';

export function PermissionTags({ permissions }: { permissions: AclPermission[] }): ReactElement {
  return (
    <Cluster style={{ gap: 4 }}>
      {permissions.length === 0 && <Muted>Do nothing</Muted>}
      {permissions.map((permission) => (
        <Tag key={permission} tone={permission === 'read' ? 'info' : 'warning'}>
          {permission}
        </Tag>
      ))}
    </Cluster>
  );
}
