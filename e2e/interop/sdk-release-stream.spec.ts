import { products } from '../benchmarks/server/cluster';
import { describeReleaseStream } from '../suites/sdk-release-stream';
import { requirePackages } from '../support/debian';

beforeAll(() => requirePackages('zookeeper'));

describe('on Apache ZooKeeper', () =>
  describeReleaseStream(() => products().find(({ name }) => name === 'ZooKeeper'), 1));
