import { quorate } from '../benchmarks/server/cluster';
import { describeReleaseStream } from '../suites/sdk-release-stream';

describeReleaseStream(quorate, 3);
