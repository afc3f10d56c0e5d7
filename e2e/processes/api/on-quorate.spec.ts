import { describeConfig } from '../../suites/api-config';
import { describeOutages } from '../../suites/api-outages';
import { describeRegistry } from '../../suites/api-registry';
import { startQuorumServer } from '../../support/server';

describe("the API on Quorate's server", () => {
  describe('config', () => describeConfig(startQuorumServer));
  describe('registry', () => describeRegistry('quorate', startQuorumServer));
  describe('outages', () => describeOutages(startQuorumServer));
});
