import {
  digestCredential,
  digestIdentity,
  ensurePath,
  type Grant,
  Permission,
  POLICY_PATH,
  SESSIONS_PATH,
} from '@quorate/client';
import { type Host, nodeClock, nodeDisk, nodeNetwork, nodeRandom } from '@quorate/host';
import { readdirSync } from 'node:fs';
import { clientOf, scratchDir, serve } from '../testing/fixture';

const { Read, All } = Permission;
const denied = { code: 'NoAuth' };
const as = (name: string) => ({ auth: [digestCredential(name, 'secret')] });
const grantOf = (app: string): Grant => ({
  identities: [digestIdentity(app, 'secret')],
  allow: [
    { perms: Read, path: '/services' },
    { perms: All, path: `/services/${app}` },
    { perms: Read, path: `/config/${app}` },
    { perms: Read, path: `/config/${app},`, match: 'prefix' },
  ],
  reserve: [`/services/${app}`],
});
const trusting = (network: string): Grant => ({
  identities: [{ scheme: 'ip', id: network }],
  allow: [{ perms: All, path: '/services' }],
});

/** Real sockets on loopback, which the server takes to come from another network. */
const seenFromAfar: Host = {
  clock: nodeClock,
  random: nodeRandom,
  disk: nodeDisk,
  network: {
    ...nodeNetwork,
    listen: (address, accept) =>
      nodeNetwork.listen(address, (socket) =>
        accept(Object.assign(socket, { remote: { host: '192.0.2.7', port: 1 } })),
      ),
  },
};

/** Every znode but the private root is open to the world, so that only the policy protects it. */
async function governed(options = {}, host?: Host) {
  const server = await serve({ knownIdentities: [digestIdentity('platform', 'secret')], ...options }, host);
  const platform = await clientOf(server, as('platform'));
  await platform.create('/quorate', '', { acl: [{ perms: All, ...digestIdentity('platform', 'secret') }] });
  for (const path of ['/services', '/config/orders,prod', '/config/orders-2', '/config/billing', POLICY_PATH]) {
    await ensurePath(platform, path);
  }
  const grant = (name: string, value: unknown) => platform.create(`${POLICY_PATH}/${name}`, JSON.stringify(value));
  await grant('orders', grantOf('orders'));
  await grant('billing', grantOf('billing'));
  return { server, platform, grant };
}

describe('the path policy', () => {
  test('keeps a credential to its own name and config, whatever the ACLs allow', async () => {
    const { server, platform } = await governed();
    const [orders, billing] = [await clientOf(server, as('orders')), await clientOf(server, as('billing'))];
    await orders.create('/services/orders');
    await orders.create('/services/orders/a', 'mine');
    await orders.getData('/config/orders,prod');
    expect(String((await billing.getData('/services/orders/a')).data)).toBe('mine');
    for (const refused of [
      () => billing.setData('/services/orders/a', 'theirs'),
      () => billing.delete('/services/orders/a'),
      () => billing.create('/services/orders/b'),
      () => billing.create('/services/billing', '', { sequential: true }),
      () => billing.setAcl('/services/orders/a', [{ perms: All, ...digestIdentity('billing', 'secret') }]),
      () => billing.getData('/config/orders,prod'),
      () => billing.getChildren('/config'),
      () => billing.getChildren(POLICY_PATH),
      () => orders.getData('/config/orders-2'),
      () => orders.setData('/config/orders,prod', ''),
    ]) {
      await expect(refused()).rejects.toMatchObject(denied);
    }
    await billing.create('/elsewhere');
    await platform.setData('/services/orders/a', 'rewritten');
  });

  test('sends no event for a znode that the watcher may not read', async () => {
    const { server, platform } = await governed();
    const billing = await clientOf(server, as('billing'));
    const paths: string[] = [];
    await billing.watch('/', ({ path }) => paths.push(path), { recursive: true });
    await platform.create('/config/orders,prod/key');
    await platform.create('/config/billing/key');
    await billing.sync();
    expect(paths).toEqual(['/config/billing/key']);
  });

  test('lets a trusted network only read a reserved name, and gives nothing for a malformed grant', async () => {
    const { server, platform, grant } = await governed();
    const anonymous = await clientOf(server);
    await grant('bad', { ...trusting('127.0.0.1'), allow: [{ perms: All, path: '/', match: 'all' }] });
    await grant('worse', null);
    await expect(anonymous.create('/services/free')).rejects.toMatchObject(denied);
    await grant('trusted', trusting('127.0.0.0/8'));
    await anonymous.create('/services/free');
    await platform.create('/services/orders');
    await anonymous.getChildren('/services/orders');
    await expect(anonymous.create('/services/orders/a')).rejects.toMatchObject(denied);
    await expect(anonymous.delete('/services/orders')).rejects.toMatchObject(denied);
  });

  test('holds after a restart from a snapshot', async () => {
    const dataDir = scratchDir();
    const { server } = await governed({ dataDir, snapshotAfterBytes: 1 });
    const writer = await clientOf(server);
    while (!readdirSync(`${dataDir}/quorate`).some((name) => name.startsWith('snapshot'))) await writer.sync();
    await server.stop();
    const orders = await clientOf(await serve({ dataDir }), as('orders'));
    await orders.getData('/config/orders,prod');
    await expect(orders.getData('/config/billing')).rejects.toMatchObject(denied);
  });

  test('ends the session of a revoked credential, and no other', async () => {
    const { server, platform } = await governed();
    const [orders, billing] = [await clientOf(server, as('orders')), await clientOf(server, as('billing'))];
    await orders.create('/services/orders', '', { ephemeral: true });
    await billing.create('/services/billing', '', { ephemeral: true });
    await platform.delete(`${POLICY_PATH}/orders`);
    await platform.sync();
    expect(await platform.getChildren('/services')).toEqual(['billing']);
  });
});

test('the lock-out admits only a known credential or a trusted network', async () => {
  const { server, grant } = await governed({ lockOut: true }, seenFromAfar);
  const reads = async (options?: object) => (await clientOf(server, options)).getChildren('/');
  const refused = { code: 'SessionClosedRequireAuth' };
  await expect(reads()).rejects.toMatchObject(refused);
  await expect(reads({ auth: [digestCredential('orders', 'a guess')] })).rejects.toMatchObject(refused);
  await expect(reads(as('orders'))).resolves.toContain('services');
  await grant('open', { identities: [{ scheme: 'world', id: 'anyone' }], allow: [{ perms: Read, path: '/config' }] });
  await expect(reads()).rejects.toMatchObject(refused);
  await expect((await clientOf(server, as('orders'))).getChildren('/config')).resolves.toBeDefined();
  await grant('trusted', trusting('192.0.2.0/24'));
  await expect(reads()).resolves.toContain('services');
});

test('an administrator sees a session’s nodes and watches, and can expire it', async () => {
  const { server, platform } = await governed();
  const orders = await clientOf(server, as('orders'));
  await orders.create('/services/orders', '', { ephemeral: true });
  await orders.getChildren('/services', { watch: () => undefined });
  const path = `${SESSIONS_PATH}/${orders.sessionId.toString(16)}`;
  expect(JSON.parse(String((await platform.getData(path)).data))).toMatchObject({
    ephemerals: ['/services/orders'],
    watches: [{ kind: 'children', path: '/services' }],
  });
  await expect(orders.delete(path)).rejects.toMatchObject(denied);
  await platform.delete(path);
  expect(await platform.getChildren('/services')).toEqual([]);
  await expect(platform.delete(path)).rejects.toMatchObject({ code: 'NoNode' });
});
