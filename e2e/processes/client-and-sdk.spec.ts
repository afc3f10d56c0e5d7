import { describeClientAndSdk } from '../suites';
import { startQuorumServer } from '../support/server';

describe("the client and the SDK on Quorate's server", () => describeClientAndSdk(startQuorumServer));
