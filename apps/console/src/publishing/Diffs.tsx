import { Alert, AlertTitle, Stack, Typography } from '@mui/material';
import type { ContextDiff, SchemaProblem } from '@quorate/contract';
import type { ReactElement } from 'react';
import { ChangeList } from '../config/ChangeList';
import { audienceOf } from '../config/context';
import { Muted } from '../ui/fields';
import { countOf } from '../ui/format';

const SHOWN_PROBLEMS = 20;

export function Diffs({ diffs }: { diffs: ContextDiff[] }): ReactElement[] {
  return diffs.map(({ context, changes, deletes, protects }) => (
    <Stack key={context} component="section" aria-label={`Changes to ${context}`} spacing={1.5}>
      <Typography sx={{ overflowWrap: 'anywhere' }}>
        <strong>{context}</strong>{' '}
        {changes.length > 0 && (
          <Muted>{`· ${countOf(changes.length, 'change')}, all at once${context === audienceOf(context) ? '' : `, for ${audienceOf(context)}`}`}</Muted>
        )}
      </Typography>
      {deletes && (
        <Alert severity="warning" role="note">
          The context is deleted, and its instances lose these keys. Its history stays, so this can be undone.
        </Alert>
      )}
      {protects !== null && (
        <Alert severity={protects ? 'info' : 'warning'} role="note">
          {protects
            ? 'From now on, each change to it needs the approval of a second person.'
            : 'Its protection is lifted: editors can publish without an approval.'}
        </Alert>
      )}
      <ChangeList changes={changes} />
    </Stack>
  ));
}

interface ProblemsProps {
  title: string;
  severity: 'error' | 'warning';
  problems: SchemaProblem[];
}

export function Problems({ title, severity, problems }: ProblemsProps): ReactElement | null {
  if (problems.length === 0) return null;
  return (
    <Alert severity={severity}>
      <AlertTitle>{title}</AlertTitle>
      {problems.slice(0, SHOWN_PROBLEMS).map(({ context, key, message }, index) => (
        <div key={index}>
          {context}: <code>{key}</code> {message}
        </div>
      ))}
      {problems.length > SHOWN_PROBLEMS && `And ${countOf(problems.length - SHOWN_PROBLEMS, 'other')}.`}
    </Alert>
  );
}
