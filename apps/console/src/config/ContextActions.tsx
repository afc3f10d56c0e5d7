import { MenuItem } from '@mui/material';
import type { ContextChangeRequest, ExportQuery } from '@quorate/contract';
import type { ReactElement } from 'react';
import { useMay } from '../access/identity';
import type { Published } from '../api/config-api';
import { apiUrl, route } from '../api/http';
import { ImportDialog } from '../publishing/ImportDialog';
import { planChange } from '../publishing/plans';
import { ReviewDialog } from '../publishing/ReviewDialog';
import { DialogButton, useOpenDialog } from '../ui/dialogs';
import { MenuButton } from '../ui/MenuButton';
import { scopeOf } from './context';

const formatNames: Record<ExportQuery['format'], string> = {
  yaml: 'YAML',
  json: 'JSON',
  properties: 'Properties',
  toml: 'TOML',
  env: '.env',
};

export function ContextActions({ context, published }: { context: string; published: Published }): ReactElement {
  const may = useMay();
  const open = useOpenDialog();
  const mayPublish = may('config:publish', scopeOf(context));
  const exists = published.updatedAt !== null && !published.deleted;
  const item = (label: string, change: Omit<ContextChangeRequest, 'baseRevision'>): ReactElement => (
    <MenuItem
      onClick={() =>
        open((onClose) => (
          <ReviewDialog title={`${label} ${context}`} plan={() => planChange(context, change)} onClose={onClose} />
        ))
      }
    >
      {label}
    </MenuItem>
  );
  return (
    <>
      {mayPublish && (
        <DialogButton dialog={(onClose) => <ImportDialog context={context} onClose={onClose} />}>Import</DialogButton>
      )}
      {exists && (
        <MenuButton label="Export">
          {Object.entries(formatNames).map(([format, name]) => (
            <MenuItem key={format} component="a" href={apiUrl(route`/config/${context}/export`, { format })} download>
              {name}
            </MenuItem>
          ))}
        </MenuButton>
      )}
      {exists && mayPublish && (
        <MenuButton label="More">
          {may('config:admin', scopeOf(context)) &&
            item(published.protected ? 'Unprotect' : 'Protect', { protected: !published.protected })}
          {item('Delete', { delete: true })}
        </MenuButton>
      )}
    </>
  );
}
