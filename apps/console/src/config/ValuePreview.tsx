import type { ReactElement } from 'react';
import { Muted } from '../ui/fields';

/** More than the widest row can show. A value may be a megabyte long. */
const PREVIEW_LENGTH = 300;

/** The start of a value, on one line. */
export function ValuePreview({ text, isGone }: { text: string; isGone?: boolean }): ReactElement {
  const start = text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH)}…` : text;
  const preview = text === '' ? <Muted>(empty)</Muted> : start.replace(/\r\n?|\n/g, ' ↵ ');
  return <code style={{ overflowWrap: 'anywhere' }}>{isGone ? <del>{preview}</del> : preview}</code>;
}
