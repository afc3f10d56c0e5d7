import type { TestServer } from '../support/test-server';
import { describeOperations } from './client-operations';
import { describeSessions } from './client-sessions';
import { describeWatches } from './client-watches';
import { describeExample } from './example';
import { useServer } from './harness';
import { describeRecipes } from './recipes';
import { describeConfig } from './sdk-config';
import { describeLastGoodList } from './sdk-last-good-list';
import { describeRegistry } from './sdk-registry';
import { describeRollout } from './sdk-rollout';
import { describeSecrets } from './sdk-secrets';
import { describeStatuses } from './sdk-statuses';

/** The client and the SDK must behave the same on either kind of server, so one set of tests runs on both. */
export function describeClientAndSdk(start: () => Promise<TestServer>) {
  const harness = useServer(start);
  describeOperations(harness);
  describeWatches(harness);
  describeSessions(harness);
  describeRecipes(harness);
  describeRegistry(harness);
  describeStatuses(harness);
  describeLastGoodList(harness);
  describeConfig(harness);
  describeSecrets(harness);
  describeRollout(harness);
  describeExample(harness);
}
