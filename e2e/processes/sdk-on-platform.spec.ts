import { describeSdkOnPlatform } from '../suites/sdk-on-platform';

describe("the SDK on the platform's own member", () => describeSdkOnPlatform());
