import type { Ensemble } from '@quorate/contract';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { reads } from '../api/queries';
import { useIsCutOff } from '../live/link-context';

/** Out of touch with the ensemble, the roles last read prove nothing: that leader may be the very member that died. */
export function useEnsemble(): { query: UseQueryResult<Ensemble>; isInTouch: boolean } {
  const isCutOff = useIsCutOff();
  const query = useQuery(reads.ensemble());
  // The API asks ZooKeeper's members one by one, which needs no session.
  return { query, isInTouch: !query.error && (!isCutOff || query.data?.engine === 'zookeeper') };
}
