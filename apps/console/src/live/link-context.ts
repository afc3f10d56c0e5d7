import { createContext, use } from 'react';
import type { StreamState } from './event-stream';

/** `no-feed` is an API that answers requests, while its stream of events does not get through. */
export type LinkState = StreamState | 'no-feed';

export const LinkContext = createContext<LinkState>('connecting');

/** Whether the layout is already telling the user that the page may be out of date. */
export function useIsCutOff(): boolean {
  const link = use(LinkContext);
  return link === 'no-api' || link === 'no-ensemble';
}
