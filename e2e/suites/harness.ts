import { type Client, type ClientOptions, connect } from '@quorate/client';
import { Quorate, type QuorateOptions } from '@quorate/sdk';
import { type Proxy, startProxy } from '../support/proxy';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';

export type Harness = ReturnType<typeof useServer>;

/** Long enough for a busy machine, and short enough to wait out. */
export const SHORT_SESSION_MS = 1500;

/** One server for the file. Each test has a chroot of its own, and whatever it opens is closed after it. */
export function useServer(start: () => Promise<TestServer>) {
  let server: TestServer;
  let tests = 0;
  const cleanups: (() => unknown)[] = [];
  const harness = {
    chroot: '',
    /** A client for setting up and looking on. */
    admin: undefined as unknown as Client,
    /** What the SDK has passed to onError. */
    errors: [] as Error[],
    get server() {
      return server;
    },
    connectString: (via?: Proxy) => (via ?? server).connectString + harness.chroot,
    cleanUp: (cleanup: () => unknown) => void cleanups.push(cleanup),
    async client(options: ClientOptions & { via?: Proxy } = {}) {
      const client = await connect(harness.connectString(options.via), options);
      cleanups.push(() => client.close());
      return client;
    },
    async sdk(options: QuorateOptions & { via?: Proxy } = {}) {
      const onError = (error: Error) => harness.errors.push(error);
      const defaults = { connect: harness.connectString(options.via), cacheDir: false as const, onError };
      const quorate = await Quorate.connect({ ...defaults, ...options });
      cleanups.push(() => quorate.close());
      return quorate;
    },
    async proxy() {
      const proxy = await startProxy(server.port);
      cleanups.push(() => proxy.stop());
      return proxy;
    },
  };

  beforeAll(async () => void (server = await start()));
  afterAll(() => server?.stop());
  beforeEach(async () => {
    harness.chroot = `/test-${++tests}`;
    harness.errors = [];
    harness.admin = await harness.client({ sessionTimeoutMs: 30_000 });
    await harness.admin.create('/');
  });
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  });
  return harness;
}

export function untilState(client: Client, state: Client['state']): Promise<void> {
  return new Promise((resolve) => {
    if (client.state === state) resolve();
    else client.onStateChange((entered) => entered === state && resolve());
  });
}

/** Runs `during` while the client is cut off and keeps its session, then lets it reconnect. */
export async function whileCutOff(client: Client, proxy: Proxy, during: () => Promise<unknown>): Promise<void> {
  proxy.cut('partition');
  await untilState(client, 'suspended');
  await during();
  proxy.cut();
  await client.connected();
}

/** Makes a request whose reply is lost: the connection breaks once `applied` shows its effect. */
export async function losingReply<T>(proxy: Proxy, request: () => Promise<T>, applied: () => Promise<unknown>) {
  proxy.mode = 'mute';
  const result = request();
  result.catch(() => undefined);
  await waitUntil('the request is applied', applied);
  proxy.cut();
  return result;
}
