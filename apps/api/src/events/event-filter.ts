import type { LiveEvent } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import type { Caller } from '../auth/access';

/** As much of an event as the caller may see, or null for nothing. */
export function eventFor(caller: Caller, event: LiveEvent): LiveEvent | null {
  switch (event.topic) {
    case 'status':
      return event;
    case 'services':
    case 'timeline':
      return keeping(event, (name) => caller.mayReadService(name));
    case 'config':
    case 'acks':
    case 'proposals':
      return keeping(event, (name) => caller.may('config:read', splitContext(name)));
    case 'audit':
      return caller.scopesOf('audit:read').length > 0 ? event : null;
    case 'sessions':
    case 'ensemble':
      return caller.may('ensemble:read') ? event : null;
  }
}

function keeping<Event extends { names: string[] }>(event: Event, isVisible: (name: string) => boolean): Event | null {
  const names = event.names.filter(isVisible);
  return names.length > 0 ? { ...event, names } : null;
}
