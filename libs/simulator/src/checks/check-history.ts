import type { History } from './history';
import { replay, type Replayed } from './replay';
import { checkSessions } from './sessions';

/** Throws a Violation unless all that the clients saw is what one ZooKeeper, serving one request at a time, allows. */
export function checkHistory(history: History): Replayed {
  const replayed = replay(history);
  checkSessions(history, replayed);
  return replayed;
}
