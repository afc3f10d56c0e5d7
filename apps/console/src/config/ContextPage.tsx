import { useQuery } from '@tanstack/react-query';
import { Fragment, type ComponentType, type ReactElement } from 'react';
import type { Published } from '../api/config-api';
import { reads } from '../api/queries';
import { KeysView } from '../keys/KeysView';
import { Rollout } from '../rollout/Rollout';
import { NotFoundPage } from '../shell/NotFoundPage';
import { Ago, Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Page, PageTabs } from '../ui/Page';
import { Loaded } from '../ui/states';
import { CompareView } from './CompareView';
import { audienceOf } from './context';
import { ContextActions } from './ContextActions';
import { ContextNotices } from './ContextNotices';
import { EffectiveView } from './EffectiveView';
import { ReleaseList } from './ReleaseList';
import { SchemaView } from './SchemaView';

const views: { tab: string; label: string; View: ComponentType<{ context: string; published: Published }> }[] = [
  { tab: '', label: 'Keys', View: KeysView },
  { tab: 'effective', label: 'Effective', View: EffectiveView },
  { tab: 'compare', label: 'Compare', View: CompareView },
  { tab: 'releases', label: 'Releases', View: ReleaseList },
  { tab: 'rollout', label: 'Rollout', View: Rollout },
  { tab: 'schema', label: 'Schema', View: SchemaView },
];

function State({ published }: { published: Published }): ReactElement {
  const { revision, values, updatedAt } = published;
  if (updatedAt === null || (revision === 0 && values.size === 0)) return <> · Not published yet</>;
  return (
    <>
      {` · ${countOf(values.size, 'key')} · Revision ${revision}, `}
      <Ago time={updatedAt} /> {published.protected && <Tag tone="primary">Protected</Tag>}
    </>
  );
}

export function ContextPage(): ReactElement {
  const [context, current = ''] = useSegments();
  const config = useQuery(reads.config(context));
  const view = views.find(({ tab }) => tab === current);
  if (!view) return <NotFoundPage />;
  return (
    <Page
      title={context}
      trail={[{ label: 'Config', to: '/config' }]}
      subtitle={
        <>
          Read by {audienceOf(context)}
          {config.data && <State published={config.data} />}
        </>
      }
      actions={config.data && <ContextActions context={context} published={config.data} />}
    >
      <PageTabs
        label="Views of the context"
        current={current}
        tabs={views.map(({ tab, label }) => ({ value: tab, label, to: links.config(context, tab) }))}
      />
      <Loaded query={config}>
        {(published) => (
          <Fragment key={context}>
            <ContextNotices context={context} published={published} tab={current} />
            <view.View context={context} published={published} />
          </Fragment>
        )}
      </Loaded>
    </Page>
  );
}
