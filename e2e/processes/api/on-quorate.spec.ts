import { describeConfig } from '../../suites/api-config';
import { describeHealth } from '../../suites/api-health';
import { describeOutages } from '../../suites/api-outages';
import { describeRegistry } from '../../suites/api-registry';
import { describeTeam } from '../../suites/api-team';
import { startQuorumServer } from '../../support/server';

describe("the API on Quorate's server", () => {
  describe('config', () => describeConfig(startQuorumServer));
  describe('registry', () => describeRegistry('quorate', startQuorumServer));
  describe('health', () => describeHealth('quorate', startQuorumServer));
  describe('a team', () => describeTeam('quorate', startQuorumServer));
  describe('outages', () => describeOutages(startQuorumServer));
});
