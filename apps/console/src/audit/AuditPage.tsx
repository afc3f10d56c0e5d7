import { Card } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { reads } from '../api/queries';
import { ChangesPanel } from '../config/ChangeList';
import { Facts } from '../ui/fields';
import { formatMoment } from '../ui/format';
import { useSegments } from '../ui/links';
import { Page } from '../ui/Page';
import { Loaded } from '../ui/states';
import { ActionTag, Target } from './actions';
import { Actor } from './Actor';

export function AuditPage(): ReactElement {
  const [id] = useSegments();
  const detail = useQuery(reads.auditDetail(id));
  return (
    <Page title={detail.data?.summary ?? 'Audit record'} trail={[{ label: 'Audit', to: '/audit' }]}>
      <Loaded query={detail}>
        {(row) => (
          <>
            <Card>
              <Facts
                facts={{
                  When: formatMoment(row.time),
                  Who: <Actor name={row.actor} token={row.token} />,
                  From: row.clientAddress,
                  Action: <ActionTag action={row.action} />,
                  Target: <Target row={row} />,
                  ...(row.revision !== null && { Revision: row.revision }),
                  ...(row.comment !== null && { Comment: row.comment }),
                }}
              />
            </Card>
            {row.changes.length > 0 && <ChangesPanel changes={row.changes} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
