import { describeConfigCenter } from '../../suites/config-center';
import { startZooKeeper } from '../../support/zookeeper';

describe('the config center on Apache ZooKeeper', () => describeConfigCenter(() => startZooKeeper()));
