import { describeConfig } from '../../suites/api-config';
import { describeHealth } from '../../suites/api-health';
import { describeOutages } from '../../suites/api-outages';
import { describeRegistry } from '../../suites/api-registry';
import { startZooKeeper } from '../../support/zookeeper';

describe('the API on Apache ZooKeeper', () => {
  describe('config', () => describeConfig(startZooKeeper));
  describe('registry', () => describeRegistry('zookeeper', startZooKeeper));
  describe('health', () => describeHealth('zookeeper', startZooKeeper));
  describe('outages', () => describeOutages(startZooKeeper));
});
