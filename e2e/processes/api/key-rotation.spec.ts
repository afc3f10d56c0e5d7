import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@quorate/client';
import { rotateKey } from '../../../apps/api/src/maintenance';
import { moveToKey } from '../../../apps/api/src/platform/key-rotation';
import { PlatformKey } from '../../../apps/api/src/platform/platform-key';
import { walkTree } from '../../../apps/api/src/platform/tree-walk';
import { Platform } from '../../support/platform';
import { startQuorumServer } from '../../support/server';
import { waitUntil } from '../../support/wait';

it('finishes a rotation that crashed halfway, and loses no secret, login, token or credential', async () => {
  const server = await startQuorumServer();
  const platform = new Platform({ connect: server.connectString });
  const [keyFile, newKeyFile] = ['platform.key', 'new.key'].map((name) => join(platform.dataDir, name));
  const clientOf = (...keys: PlatformKey[]) =>
    connect(server.connectString, { auth: keys.map(({ credential }) => credential) });
  const opened: { close(): Promise<void> }[] = [];
  try {
    await platform.start();
    const login = platform.as(await platform.logIn());
    const robot = await platform.addCaller('robot-1', [{ role: 'editor' }]);
    const credential = await platform.issueCredential('orders');
    await platform.publish('orders', { baseRevision: 0, set: { password: 'first' }, secret: { password: true } });
    await platform.publish('orders', { baseRevision: 1, set: { password: 'second' } });
    const [old, next] = await Promise.all([PlatformKey.read(keyFile), PlatformKey.load(newKeyFile)]);
    const app = await connect(server.connectString, { auth: [{ scheme: 'digest', credential }] });
    const [crashing, former, current] = await Promise.all([clientOf(old, next), clientOf(old), clientOf(next)]);
    opened.push(app, crashing, former, current);

    const setAcl = crashing.setAcl.bind(crashing);
    let calls = 0;
    crashing.setAcl = (...args) => (++calls > 12 ? Promise.reject(new Error('crash')) : setAcl(...args));
    await expect(moveToKey(crashing, old, next, server.connectString)).rejects.toThrow('crash');
    await platform.process.waitForOutput(/key is being rotated\. The API waits/);
    expect(String((await app.getData('/secrets/orders/password')).data)).toBe('second');
    const early = new Platform({ connect: server.connectString, args: ['--key-file', newKeyFile] });
    await expect(early.start().finally(() => early.stop())).rejects.toThrow('run the rotation again');

    const options = { connect: server.connectString, dataDir: platform.dataDir, connectTimeoutMs: 10_000, newKeyFile };
    const rotate = () => rotateKey({ ...options, log: () => undefined });
    expect([await rotate(), await rotate()]).toEqual(Array(2).fill({ fingerprint: next.fingerprint }));
    copyFileSync(newKeyFile, keyFile);
    await waitUntil('it serves again', async () => (await login.send('GET', '/auth/me')).status === 200);

    const restore = await robot.send('POST', '/config/orders/releases', { baseRevision: 2, restore: 1 });
    expect(restore.body).toMatchObject({ revision: 3 });
    await app.sync();
    expect(String((await app.getData('/secrets/orders/password')).data)).toBe('first');
    expect(await platform.get('/audit?action=platform.key-rotation')).toHaveLength(1);
    expect(await platform.get('/audit?action=config.outside-edit')).toEqual([]);

    await expect(former.getData('/secrets/orders/password')).rejects.toMatchObject({ code: 'NoAuth' });
    const ids = new Set<string>();
    const noteAcl = async (path: string) => (await current.getAcl(path)).acl.map(({ id }) => ids.add(id)).length > 0;
    expect(await walkTree(current, '/', { enter: noteAcl })).toEqual({ complete: true, unreadable: 0 });
    expect([ids.has(old.identity.id), ids.has(next.identity.id)]).toEqual([false, true]);
  } finally {
    await Promise.all([...opened.map((client) => client.close()), platform.stop()]);
    await server.stop();
  }
});
