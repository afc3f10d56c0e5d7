import type { Client } from '@quorate/client';
import { credentialPath, planContext, Quorate, readStoredContext } from '@quorate/sdk';
import { type Platform, startPlatform } from '../support/platform';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';
import { Publisher } from './sdk-publisher';

/** The SDK under the platform's real ACLs and path policy. Without a server, the platform runs its own member. */
export function describeSdkOnPlatform(startServer?: () => Promise<TestServer>) {
  let server: TestServer | undefined;
  let platform: Platform;
  let admin: Client;
  const opened: Quorate[] = [];

  beforeAll(async () => {
    server = await startServer?.();
    platform = await startPlatform({ connect: server?.connectString });
    admin = await platform.connectAsPlatform();
  });
  afterAll(async () => {
    await Promise.all([admin, ...opened].map((one) => one?.close()));
    await platform?.stop();
    await server?.stop();
  });

  async function open(credential: string, id: string) {
    const errors: Error[] = [];
    const onError = (error: Error) => errors.push(error);
    const quorate = await Quorate.connect({ connect: platform.connectString, credential, cacheDir: false, onError });
    opened.push(quorate);
    return { errors, config: await quorate.config({ app: 'orders', profile: 'prod', id }) };
  }

  it("gives secrets to the app's credential alone, and takes its acknowledgements", async () => {
    const [own, other] = [await platform.issueCredential('orders'), await platform.issueCredential('billing')];
    await platform.change('POST', '/config/orders/releases', { baseRevision: 0, set: { user: 'u' } });
    const listeners = [await open(own, 'own'), await open('', 'anonymous'), await open(other, 'other')];

    const { acl } = await admin.getAcl(credentialPath('orders'));
    const edits = [{ key: 'password', value: 'hunter2', secret: true }];
    await admin.multi(
      planContext(await readStoredContext(admin, 'orders'), { revision: 2, edits, aclAt: () => acl }).ops,
    );
    await waitUntil('all have it', () => listeners.every(({ config }) => config.current.isSecret('password')));
    expect(listeners.map(({ config }) => [{ ...config.current.values }, config.stale])).toEqual([
      [{ user: 'u', password: 'hunter2' }, false],
      [{ user: 'u' }, false],
      [{ user: 'u' }, false],
    ]);
    const acked = (id: string) => ({ id, applied: { revisions: { orders: 2 } } });
    // Only the path policy keeps others from speaking for an app.
    await new Publisher(admin).untilAcks((server ? ['anonymous', 'other', 'own'] : ['own']).map(acked));
    expect(listeners[0].errors).toEqual([]);
    for (const wrong of [`${own}x`, 'unknown:x'])
      await expect(open(wrong, 'x')).rejects.toThrow('no current credential');
  });
}
