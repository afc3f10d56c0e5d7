import { connect, digestCredential, digestIdentity, Permission } from '@quorate/client';
import { put, stockJson } from '../../suites/api-instances';
import { Platform } from '../../support/platform';
import { startQuorumServer } from '../../support/server';

it('lets whoever may read a registry that others set up see its drains and persistent instances', async () => {
  const server = await startQuorumServer();
  const owner = await connect(server.connectString, { auth: [digestCredential('app', 'secret')] });
  const stranger = await connect(server.connectString);
  const platform = new Platform({ connect: server.connectString, args: ['--trusted-networks', 'none'] });
  const [drain, persistent] = ['/quorate/overrides/orders/o1', '/services/db/main'];
  const warnings = async () => (await platform.get('/overview')).warnings.join();
  try {
    await put(owner, '/services/orders/o1', stockJson(8080));
    await platform.start();
    await platform.change('PATCH', '/services/orders/overrides/o1', { drained: true, reason: 'a test' });
    await platform.change('POST', '/services/db/instances', { id: 'main', address: 'db.test', port: 5432 });
    expect((await stranger.getData(drain)).data.toString()).toContain('"drained":true');
    expect((await stranger.getData(persistent)).data.toString()).toContain('db.test');
    await expect(stranger.delete(drain)).rejects.toMatchObject({ code: 'NoAuth' });

    const app = { perms: Permission.All, ...digestIdentity('app', 'secret') };
    const [, id] = /digest:(\S+?):cdrwa/.exec(await warnings())!;
    await owner.setAcl('/services', [app, { perms: Permission.Read, scheme: 'digest', id }]);
    await platform.restart();
    expect(await warnings()).toContain('cannot see drains');

    await owner.setAcl('/services', [app, { perms: Permission.All, scheme: 'digest', id }]);
    await platform.restart();
    expect(await warnings()).toBe('');
    expect((await owner.getData(drain)).data.toString()).toContain('"drained":true');
    await expect(stranger.getData(drain)).rejects.toMatchObject({ code: 'NoAuth' });

    await owner.setAcl('/services', [app]);
    await platform.restart();
    expect((await platform.request('/prometheus/targets')).status).toBe(503);
  } finally {
    await Promise.all([owner.close(), stranger.close(), platform.stop()]);
    await server.stop();
  }
});
