import { Box, Card, Typography } from '@mui/material';
import type { Overview } from '@quorate/contract';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { OUT_OF_TOUCH, verdictOn } from '../ensemble/quorum';
import { useEnsemble } from '../ensemble/use-ensemble';
import { statusLooks } from '../services/status';
import { Dot } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Columns } from '../ui/Page';
import { WORST_FIRST } from './verdict';

function Tile(props: { label: string; to: string; value: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Card component="section" aria-label={props.label} sx={{ p: 2, color: 'text.secondary' }}>
      <Link to={props.to}>{props.label}</Link>
      <Typography
        sx={{ my: 0.5, fontSize: '1.625rem', fontWeight: 600, color: 'text.primary', overflowWrap: 'anywhere' }}
      >
        {props.value}
      </Typography>
      {props.children}
    </Card>
  );
}

function Note({ color, children }: { color: string; children: ReactNode }): ReactElement {
  return (
    <Box component="span" sx={{ display: 'flex', alignItems: 'center', gap: 0.75, '& a': { color: 'inherit' } }}>
      <Dot color={color} />
      {children}
    </Box>
  );
}

function EnsembleTile(): ReactElement {
  const { query, isInTouch } = useEnsemble();
  const verdict = isInTouch ? query.data && verdictOn(query.data.members) : OUT_OF_TOUCH;
  return (
    <Tile label="Ensemble" to="/ensemble" value={verdict?.headline ?? '–'}>
      {verdict && <Note color={`${verdict.tone}.light`}>{verdict.detail}</Note>}
    </Tile>
  );
}

export function Tiles({ overview: { serviceCount, instances, contextCount } }: { overview: Overview }): ReactElement {
  const worst = WORST_FIRST.find((status) => instances[status] > 0);
  return (
    <Columns minWidth={220}>
      <Tile label="Services" to="/services" value={formatNumber(serviceCount)}>
        In the registry
      </Tile>
      <Tile
        label="Instances up"
        to="/instances"
        value={`${formatNumber(instances.up)} of ${formatNumber(instances.total)}`}
      >
        {instances.total === 0 && 'None registered'}
        {instances.total > 0 && !worst && <Note color="success.light">All healthy</Note>}
        {worst && (
          <Note color={`${statusLooks[worst].tone}.light`}>
            <Link to={links.instances({ status: 'not-up' })}>
              {formatNumber(instances.total - instances.up)} not up
            </Link>
          </Note>
        )}
      </Tile>
      <Tile label="Config" to="/config" value={formatNumber(contextCount)}>
        {contextCount === 1 ? 'Context' : 'Contexts'}
      </Tile>
      <EnsembleTile />
    </Columns>
  );
}
