import { styled } from '@mui/material';
import type { Instance, InstanceFlag } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { useMay } from '../access/identity';
import { StatusTag } from '../services/status';
import { Ago, Cluster, Detail, Muted, None, OneLine, Tag } from '../ui/fields';
import { formatEndpoint, formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { RowLink } from '../ui/RecordTable';
import { pairsOf } from './metadata';

const SHOWN_METADATA = 3;

const flagLabels: Record<InstanceFlag['kind'], string> = {
  'bad-node': 'Unreadable',
  'not-rewritable': 'Not rewritable',
};

/** What an operator knows it by. */
export function nameOf({ id, address, port }: Instance): string {
  return address ? formatEndpoint(address, port) : id;
}

export function InstanceLink({ service, id, name }: { service: string; id: string; name: string }): ReactElement {
  return (
    <>
      <OneLine title={name} style={{ maxWidth: 260 }}>
        <RowLink to={links.instance(service, id)}>
          <code>{name}</code>
        </RowLink>
      </OneLine>
      {id !== name && (
        <Detail>
          <OneLine title={id} style={{ maxWidth: 130 }}>
            {id}
          </OneLine>
        </Detail>
      )}
    </>
  );
}

/** Someone else's words, of any length, kept to a few lines. */
export const Reason = styled(Detail)({
  display: '-webkit-box',
  WebkitBoxOrient: 'vertical',
  WebkitLineClamp: 3,
  overflow: 'hidden',
  overflowWrap: 'anywhere',
});

export function StatusCell({ instance: { status, since, reason, flags } }: { instance: Instance }): ReactElement {
  return (
    <>
      <Cluster>
        <StatusTag status={status} />
        {flags.map(({ kind, message }) => (
          <Tag key={kind} tone="warning" title={message}>
            {flagLabels[kind]}
          </Tag>
        ))}
        {since && (
          <Detail>
            <Ago time={since} />
          </Detail>
        )}
      </Cluster>
      {reason && (
        <Reason title={reason} style={{ marginTop: 2, minWidth: 160 }}>
          {reason}
        </Reason>
      )}
    </>
  );
}

export function MetadataCell({ instance }: { instance: Instance }): ReactElement {
  const pairs = pairsOf(instance.metadata).map(({ key, value }) => `${key}=${value}`);
  if (pairs.length === 0) return <None />;
  const hidden = pairs.slice(SHOWN_METADATA);
  return (
    <Cluster style={{ gap: 4 }}>
      {pairs.slice(0, SHOWN_METADATA).map((pair, index) => (
        <Tag key={index} title={pair} style={{ maxWidth: 170 }}>
          {pair}
        </Tag>
      ))}
      {hidden.length > 0 && <Detail title={hidden.join('\n')}>+{hidden.length}</Detail>}
    </Cluster>
  );
}

export function WeightCell({ instance: { weight, override } }: { instance: Instance }): ReactElement {
  if (!override || override.weight === null) return <>{formatNumber(weight)}</>;
  return (
    <Tag tone="info" title={`Set by ${override.author}: ${override.reason}`}>
      {formatNumber(weight)}
    </Tag>
  );
}

/** The session that keeps something in the registry. */
export function SessionLink({ id }: { id: string | null }): ReactElement {
  const mayOpen = useMay()('ensemble:read');
  if (id === null) return <Muted>Persistent</Muted>;
  if (!mayOpen) return <code>{id}</code>;
  return (
    <Link to={links.session(id)}>
      <code>{id}</code>
    </Link>
  );
}
