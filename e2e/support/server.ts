import { type ServerOptions, startServer } from '@quorate/quorum-server';
import { tempDir } from './files';
import { TEST_SETTINGS, type TestServer } from './test-server';

/** Quorate's server, as an ensemble of one in this process. */
export async function startQuorumServer(overrides: Partial<ServerOptions> = {}): Promise<TestServer> {
  const directory = tempDir('server');
  const start = async (clientPort: number) => {
    const started = await startServer({
      ...TEST_SETTINGS,
      dataDir: directory.path,
      clientPort,
      maxClientCnxns: 0,
      extendedTypesEnabled: true,
      fourLetterWords: ['*'],
      log: () => undefined,
      ...overrides,
    });
    await started.serving();
    return started;
  };
  let server = await start(0);
  const { port } = server;
  return {
    port,
    connectString: `127.0.0.1:${port}`,
    halt: () => server.stop(),
    resume: async () => void (server = await start(port)),
    stop: () => server.stop().then(directory.remove),
  };
}
