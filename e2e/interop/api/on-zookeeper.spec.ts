import { describeConfig } from '../../suites/api-config';
import { describeHealth } from '../../suites/api-health';
import { describeOutages } from '../../suites/api-outages';
import { describeRegistry } from '../../suites/api-registry';
import { describeTeam } from '../../suites/api-team';
import { startZooKeeper } from '../../support/zookeeper';
import { runOnPostgres } from './postgres';

runOnPostgres();

describe('the API on Apache ZooKeeper and PostgreSQL', () => {
  describe('config', () => describeConfig(startZooKeeper));
  describe('registry', () => describeRegistry('zookeeper', startZooKeeper));
  describe('health', () => describeHealth('zookeeper', startZooKeeper));
  describe('a team', () => describeTeam('zookeeper', startZooKeeper));
  describe('outages', () => describeOutages(startZooKeeper));
});
