import { createContext, use } from 'react';
import type { LinkState } from './event-stream';

export const LinkContext = createContext<LinkState>('connecting');

/** Whether the layout is already telling the user that the page may be out of date. */
export function useIsCutOff(): boolean {
  const link = use(LinkContext);
  return link === 'no-api' || link === 'no-ensemble';
}
