import LayersOutlined from '@mui/icons-material/LayersOutlined';
import { Card } from '@mui/material';
import type { EffectiveConfig } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { Fragment, useDeferredValue, useMemo, useState, type ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { reads } from '../api/queries';
import { compareKeys } from '../keys/key-tree';
import { LongTable } from '../ui/batches';
import { Cluster, Detail, Muted, Tag } from '../ui/fields';
import { links } from '../ui/links';
import { CardBar } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { SearchField } from '../ui/SearchField';
import { EmptyState, Loaded } from '../ui/states';
import { ValuePreview } from './ValuePreview';

const columns: Column<EffectiveConfig['keys'][number] & { id: string }>[] = [
  { label: 'Key', render: ({ key }) => <code>{key}</code> },
  { label: 'Value', render: ({ value }) => <ValuePreview text={value} /> },
  { label: 'From', render: ({ context, key }) => <Link to={links.key(context, key)}>{context}</Link> },
  {
    label: 'Hides',
    render: ({ hides, springImportDiffers }) =>
      hides.length === 0 ? null : (
        <>
          {hides.map(({ context, value }) => (
            <Detail key={context}>
              <ValuePreview text={value} /> in {context}
            </Detail>
          ))}
          {springImportDiffers && (
            <Tag tone="warning" title="With spring.config.import, Spring ranks application,<profile> above the app">
              spring.config.import takes the hidden value
            </Tag>
          )}
        </>
      ),
  },
];

function Keys({ effective: { layers, keys } }: { effective: EffectiveConfig }): ReactElement {
  const [search, setSearch] = useState('');
  const needle = useDeferredValue(search.trim().toLowerCase());
  const sorted = useMemo(
    () => keys.map((one) => ({ ...one, id: one.key })).sort((a, b) => compareKeys(a.key, b.key)),
    [keys],
  );
  const rows = sorted.filter(({ key, value }) => [key, value].some((text) => text.toLowerCase().includes(needle)));
  return (
    <>
      <CardBar>
        <SearchField label="Search keys and values" value={search} onChange={setSearch} />
        <Cluster style={{ marginLeft: 'auto' }}>
          {layers.map(({ context, revision }, index) => (
            <Fragment key={context}>
              {index > 0 && <Muted>over</Muted>}
              <Tag
                tone={revision > 0 ? 'primary' : undefined}
                title={revision > 0 ? `Revision ${revision}` : 'Not published'}
              >
                {context}
              </Tag>
            </Fragment>
          ))}
        </Cluster>
      </CardBar>
      {rows.length > 0 ? (
        <LongTable label="Effective config" noun="key" rows={rows} columns={columns} />
      ) : (
        <EmptyState icon={<LayersOutlined />} title={needle ? 'No key or value matches' : 'No layer has a key'} />
      )}
    </>
  );
}

/** What an instance of the app and profile gets, from all of its layers. */
export function EffectiveView({ context }: { context: string }): ReactElement {
  return (
    <Card>
      <Loaded query={useQuery(reads.effective(context))}>{(effective) => <Keys effective={effective} />}</Loaded>
    </Card>
  );
}
