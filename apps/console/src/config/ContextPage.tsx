import { useQuery } from '@tanstack/react-query';
import { useEffect, type ReactElement } from 'react';
import { reads } from '../api/queries';
import { Ago } from '../ui/fields';
import { countOf } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Page, PageTabs } from '../ui/Page';
import { Loaded } from '../ui/states';
import { audienceOf } from './context';
import { withoutDone } from './draft';
import { useDraft } from './draft-store';
import { KeyEditor } from './KeyEditor';
import { ReleaseList } from './ReleaseList';

export function ContextPage(): ReactElement {
  const [context, tab = 'keys'] = useSegments();
  const config = useQuery(reads.config(context));
  const [, updateDraft] = useDraft(context);

  // Only fresh values may retire an edit: cached ones could equal it by being out of date.
  const fresh = config.isFetchedAfterMount && config.isSuccess ? config.data : undefined;
  useEffect(() => {
    if (fresh) updateDraft((draft) => withoutDone(draft, (key) => fresh.values.get(key) ?? null));
  }, [fresh, updateDraft]);

  const { data } = config;
  const isNew = data?.revision === 0 && data.values.size === 0;
  return (
    <Page
      title={context}
      trail={[{ label: 'Config', to: '/config' }]}
      subtitle={
        <>
          Read by {audienceOf(context)}
          {data?.updatedAt && !isNew && (
            <>
              {` · ${countOf(data.values.size, 'key')} · Revision ${data.revision}, `}
              <Ago time={data.updatedAt} />
            </>
          )}
          {isNew && ' · Not published yet'}
        </>
      }
    >
      <PageTabs
        label="Views of the context"
        current={tab}
        tabs={[
          { value: 'keys', label: 'Keys', to: links.config(context) },
          { value: 'releases', label: 'Releases', to: links.releases(context) },
        ]}
      />
      {tab === 'releases' ? (
        <ReleaseList context={context} />
      ) : (
        <Loaded query={config}>
          {(published) => <KeyEditor key={context} context={context} published={published} />}
        </Loaded>
      )}
    </Page>
  );
}
