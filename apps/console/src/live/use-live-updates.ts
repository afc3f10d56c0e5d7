import { useEffect, useState, useSyncExternalStore } from 'react';
import { apiUrl, get } from '../api/http';
import { noticeSignOut, queryClient } from '../api/queries';
import { followEvents, type LinkState } from './event-stream';
import { Refresher } from './refresh';

const refresher = new Refresher(queryClient);

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Keeps every query on the page current, and tells whether it can. */
export function useLiveUpdates(): LinkState {
  const [state, setState] = useState<LinkState>('connecting');
  // A browser opens six connections to a host. If hidden tabs kept their streams, the sixth would stall them all.
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (hidden) return undefined;
    return followEvents({
      onChange: (event) => refresher.refresh(event),
      onState(next) {
        setState(next);
        // EventSource does not tell why it failed, and one cause is a login that ran out.
        if (next === 'no-api') get(apiUrl('/auth/me')).catch(noticeSignOut);
      },
    });
  }, [hidden]);
  return state;
}
