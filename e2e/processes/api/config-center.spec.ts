import { describeConfigCenter } from '../../suites/config-center';
import { startQuorumServer } from '../../support/server';

describe("the config center on Quorate's server", () => describeConfigCenter(startQuorumServer));
