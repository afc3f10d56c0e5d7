import { useEffect, useState, useSyncExternalStore } from 'react';
import { apiUrl, get } from '../api/http';
import { noticeSignOut, POLL_MS, queryClient } from '../api/queries';
import { followEvents, type StreamState } from './event-stream';
import type { LinkState } from './link-context';
import { Refresher } from './refresh';

export const refresher = new Refresher(queryClient);

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** EventSource does not tell why it failed: the API may be down, the login may have run out, or a proxy may block it. */
async function askApi(): Promise<boolean> {
  try {
    await get(apiUrl('/auth/me'));
    return true;
  } catch (error) {
    noticeSignOut(error);
    return false;
  }
}

/** Keeps every query on the page current, and tells whether it can. */
export function useLiveUpdates(): LinkState {
  const [state, setState] = useState<StreamState>('connecting');
  const [apiAnswers, setApiAnswers] = useState(false);
  // A browser opens six connections to a host. If hidden tabs kept their streams, the sixth would stall them all.
  const hidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (hidden) return undefined;
    return followEvents({
      onChange: (event) => refresher.refresh(event),
      onState(next) {
        setState(next);
        if (next === 'no-api') void askApi().then(setApiAnswers);
        else setApiAnswers(false);
      },
    });
  }, [hidden]);
  const link = state === 'no-api' && apiAnswers ? 'no-feed' : state;
  useEffect(() => {
    if (link !== 'no-feed' || hidden) return undefined;
    const timer = setInterval(() => refresher.refresh(), POLL_MS);
    return () => clearInterval(timer);
  }, [link, hidden]);
  return link;
}
