import { Alert, Button, Typography } from '@mui/material';
import { ConfigTextError, diffKeys, parseKeys, stringifyConfig } from '@quorate/config-text';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useState, type ReactElement } from 'react';
import { useBlocker } from 'react-router-dom';
import type { Published } from '../api/config-api';
import { CodeEditor } from '../ui/CodeEditor';
import { FormDialog } from '../ui/FormDialog';
import { CardFoot } from '../ui/Page';
import { useSettled } from '../ui/use-settled';
import { changeDraft } from './change-draft';
import { changeFor, findDamagedMask, withEdits, type Edits, type Values } from './draft';

export type TextFormat = 'yaml' | 'json' | 'properties';

export interface TextViewProps {
  context: string;
  published: Published;
  edits: Edits;
  format: TextFormat;
  isEditing: boolean;
  /** Told whether the text holds something that the draft does not. */
  onUnsaved: (isUnsaved: boolean) => void;
}

/** From the first key that is typed, the text is the user's, and no release rewrites it. */
interface Typed {
  text: string;
  seen: Published;
  /** The values that the text had before. */
  shown: Values;
  /** Each save sends every key that was ever touched, so that none depends on the fate of an earlier one. */
  touched: Set<string>;
}

type Reading = { values: Values; warning?: string } | { fault: { line: number; message: string } };

function read({ text, shown }: Typed, format: TextFormat): Reading {
  try {
    const { values, warnings } = parseKeys(text, { format });
    const damaged = findDamagedMask(shown, values);
    if (damaged === undefined) return { values, warning: warnings.at(0)?.message };
    return { fault: { line: 0, message: `${damaged} is secret: replace its whole mask, or leave that as it was` } };
  } catch (error) {
    if (!(error instanceof ConfigTextError)) throw error;
    return { fault: { line: error.line ?? 0, message: error.message } };
  }
}

/** Holds back a change of page until the text is in the draft, and asks if it cannot get there. */
function LeaveGuard({ isUnsaved, isStuck }: { isUnsaved: boolean; isStuck: boolean }): ReactElement | null {
  const blocker = useBlocker(isUnsaved);
  useEffect(() => {
    if (!isUnsaved) return blocker.proceed?.();
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [isUnsaved, blocker]);
  if (blocker.state !== 'blocked' || !isStuck) return null;
  return (
    <FormDialog
      title="Leave this text behind?"
      maxWidth="xs"
      onSubmit={blocker.proceed}
      onClose={blocker.reset}
      action={
        <Button type="submit" variant="contained" color="error">
          Leave
        </Button>
      }
    >
      <Typography>What you typed last could not be saved to your draft.</Typography>
    </FormDialog>
  );
}

export function TextView({ context, published, edits, format, isEditing, onUnsaved }: TextViewProps): ReactElement {
  const [typed, setTyped] = useState<Typed>();
  const isUntouched = typed === undefined;
  const printed = useMemo(
    () => (isUntouched ? stringifyConfig(withEdits(published.values, edits), format) : ''),
    [isUntouched, published, edits, format],
  );
  const settled = useSettled(typed);
  const isSettled = typed !== undefined && settled === typed;
  const reading = useMemo(() => settled && read(settled, format), [settled, format]);

  const save = useMutation({
    mutationFn({ of: { seen, shown, touched }, values }: { of: Typed; values: Values }) {
      for (const { key } of diffKeys(shown, values)) touched.add(key);
      return changeDraft(context, { baseRevision: seen.revision, ...changeFor(touched, values, seen.values) });
    },
  });
  const send = (): void => void (settled && reading && 'values' in reading && save.mutate({ of: settled, ...reading }));
  const sendReading = useEffectEvent(send);
  useEffect(() => sendReading(), [reading]);

  const isSent = save.variables?.of === typed;
  const isUnsaved = typed !== undefined && !(isSent && save.isSuccess);
  const fault = typed && reading && 'fault' in reading ? reading.fault : undefined;
  const refusal = isSent ? save.error : null;
  useEffect(() => {
    onUnsaved(isUnsaved);
    return () => onUnsaved(false);
  }, [isUnsaved, onUnsaved]);

  function type(text: string): void {
    setTyped((last) => ({
      ...(last ?? { seen: published, shown: withEdits(published.values, edits), touched: new Set() }),
      text,
    }));
  }
  const reprint = (): void => setTyped(undefined);
  const button = (label: string, onClick: () => void): ReactElement => (
    <Button color="inherit" size="small" onClick={onClick}>
      {label}
    </Button>
  );

  return (
    <>
      <CodeEditor
        label="Keys as text"
        language={format}
        value={typed?.text ?? printed}
        onChange={isEditing ? type : undefined}
        fault={fault?.line ? fault : undefined}
      />
      {fault && (
        <Alert severity="error" square action={button('Go back to the draft', reprint)}>
          Not saved: {fault.message}
        </Alert>
      )}
      {refusal && (
        <Alert
          severity="error"
          square
          action={
            <>
              {button('Try again', send)}
              {button('Go back to the draft', reprint)}
            </>
          }
        >
          Not saved: {refusal.message}
        </Alert>
      )}
      {typed && reading && 'warning' in reading && reading.warning && (
        <Alert severity="info" square role="note">
          {reading.warning}
        </Alert>
      )}
      {typed && typed.seen.revision !== published.revision && (
        <Alert severity="info" square role="note" action={!isUnsaved && button('Show it here', reprint)}>
          Revision {published.revision} has been published meanwhile. Your edits will be merged with it.
        </Alert>
      )}
      <CardFoot>
        {isEditing
          ? 'The keys and values go into your draft as you type. Comments and order are not kept. · Ctrl+F searches'
          : 'Ctrl+F searches'}
      </CardFoot>
      {isEditing && <LeaveGuard isUnsaved={isUnsaved} isStuck={isSettled && Boolean(fault ?? refusal)} />}
    </>
  );
}
