import { describeSdkOnPlatform } from '../suites/sdk-on-platform';
import { startZooKeeper } from '../support/zookeeper';

describe('the SDK on a platform on Apache ZooKeeper', () => describeSdkOnPlatform(startZooKeeper));
