import { describeClientAndSdk } from '../suites';
import { startZooKeeper } from '../support/zookeeper';

describe('the client and the SDK on Apache ZooKeeper', () => describeClientAndSdk(startZooKeeper));
