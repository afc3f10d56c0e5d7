import { Card } from '@mui/material';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useMay } from '../access/identity';
import { reads } from '../api/queries';
import { Actor } from '../audit/Actor';
import { DialogButton } from '../ui/dialogs';
import { Facts } from '../ui/fields';
import { formatMoment } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Page } from '../ui/Page';
import { Loaded } from '../ui/states';
import { ChangesPanel } from './ChangeList';
import { scopeOf } from './context';
import { restoration } from './restoring';

export function ReleasePage(): ReactElement {
  const [context, , revision] = useSegments();
  const release = useQuery(reads.release(context, Number(revision)));
  const mayRestore = useMay()('config:publish', scopeOf(context)) && release.isSuccess;
  const trail = [
    { label: 'Config', to: '/config' },
    { label: context, to: links.config(context) },
    { label: 'Releases', to: links.config(context, 'releases') },
  ];
  return (
    <Page
      title={`Revision ${revision}`}
      trail={trail}
      subtitle={release.data?.summary}
      actions={
        mayRestore && <DialogButton dialog={restoration(context, Number(revision))}>Restore this revision</DialogButton>
      }
    >
      <Loaded query={release}>
        {({ time, author, comment, changes }) => (
          <>
            <Card>
              <Facts facts={{ When: formatMoment(time), Who: <Actor name={author} />, Comment: comment }} />
            </Card>
            <ChangesPanel changes={changes} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
