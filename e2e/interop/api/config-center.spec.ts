import { describeConfigCenter } from '../../suites/config-center';
import { startZooKeeper } from '../../support/zookeeper';
import { runOnPostgres } from './postgres';

runOnPostgres();

describe('the config center on Apache ZooKeeper and PostgreSQL', () => describeConfigCenter(() => startZooKeeper()));
