import { readRunningMember } from '@quorate/storage';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { resolveSettings } from '../config/options';
import { backUp, loadImage, restore, saveImage } from '../index';
import { ReplicatedState } from '../replicated-state';
import { clientOf, scratchDir, serve } from '../testing/fixture';
import { host } from './image';

async function running(options = {}) {
  const dataDir = scratchDir();
  const server = await serve({ dataDir, ...options });
  const client = await clientOf(server);
  const backUpToFile = async () => {
    const file = join(scratchDir(), 'backup');
    await saveImage(await backUp({ dataDir, sync: (path) => client.sync(path) }), file);
    return file;
  };
  return { dataDir, server, client, backUpToFile };
}

async function restored(file: string) {
  const dataDir = scratchDir();
  await restore(await loadImage(file), { dataDir });
  return clientOf(await serve({ dataDir }));
}

test('a backup holds every write acknowledged before it, while the member snapshots and purges', async () => {
  const { client, backUpToFile } = await running({ snapshotAfterBytes: 1 });
  await client.create('/counter');
  let acknowledged = 0;
  let writing = true;
  const load = (async () => {
    while (writing) acknowledged = (await client.setData('/counter', Buffer.alloc(2000))).version;
  })();
  try {
    for (let round = 0; round < 12; round++) {
      const before = acknowledged;
      const copy = await restored(await backUpToFile());
      expect((await copy.exists('/counter'))!.version).toBeGreaterThanOrEqual(before);
    }
  } finally {
    writing = false;
    await load;
  }
});

test.each([
  ['purged', 'a reason to try again', { code: 'ENOENT' }],
  ['still there', 'damage', { message: expect.stringContaining('cut short') }],
])('a snapshot that shrinks while it is read, and is %s, counts as %s', async (fate, _, error) => {
  const { client, backUpToFile } = await running();
  for (let index = 0; index < 10; index++) await client.create(`/${index}`, Buffer.alloc(1_000_000));
  const dataDir = scratchDir();
  await restore(await loadImage(await backUpToFile()), { dataDir });
  const folder = join(dataDir, 'quorate');
  const snapshot = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('snapshot.'))!,
  );
  const state = new ReplicatedState(resolveSettings({ dataDir }), host.random);
  const loader = state.loadSnapshot();
  state.loadSnapshot = () => {
    truncateSync(snapshot, 5_000_000);
    if (fate === 'purged') rmSync(snapshot);
    return loader;
  };
  await expect(readRunningMember(host, dataDir, state)).rejects.toMatchObject(error);
});

test('a restore keeps Stats and counters, ends sessions, and starts past every zxid seen since', async () => {
  const { dataDir, server, client, backUpToFile } = await running();
  await client.create('/kept', 'data', { acl: [{ perms: 5, scheme: 'ip', id: '127.0.0.1' }] });
  await client.create('/kept/item-', '', { sequential: true });
  await client.create('/lock', '', { ephemeral: true });
  const kept = await client.getAcl('/kept');
  const file = await backUpToFile();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  chmodSync(file, 0o400);
  await server.stop();
  const later = await serve({ dataDir, clientPort: server.port });
  await client.connected();
  const { stat } = await client.create('/later');
  const { sessionId } = client;
  await later.stop();

  await restore(await loadImage(file), { dataDir, replace: true });
  await serve({ dataDir, clientPort: server.port });
  await client.connected();
  expect(client.sessionId).not.toBe(sessionId);
  expect((await client.getChildren('/')).sort()).toEqual(['kept', 'zookeeper']);
  expect(await client.getAcl('/kept')).toEqual(kept);
  const next = await client.create('/kept/item-', '', { sequential: true });
  expect(next.path).toBe('/kept/item-0000000001');
  expect(next.stat.czxid).toBeGreaterThan(stat.czxid);
});

test('a restore replaces nothing unasked, deletes nothing, and leaves a running server alone', async () => {
  const { dataDir, server, client, backUpToFile } = await running();
  const file = await backUpToFile();
  await client.create('/after');
  await expect(restore(await loadImage(file), { dataDir, replace: true })).rejects.toThrow(/running.*Stop it first/);
  await server.stop();
  await expect(restore(await loadImage(file), { dataDir })).rejects.toThrow(/already holds.*--replace/);
  const log = readFileSync(join(dataDir, 'quorate', 'log.1'));
  const { movedTo } = await restore(await loadImage(file), { dataDir, replace: true });
  expect(readFileSync(join(movedTo!, 'log.1'))).toEqual(log);
});

test('restoring the same file after it has run takes a later epoch, which makes another ensemble', async () => {
  const file = await (await running()).backUpToFile();
  const dataDir = scratchDir();
  const first = await restore(await loadImage(file), { dataDir });
  expect(await restore(await loadImage(file), { dataDir, replace: true })).toMatchObject({
    clusterId: first.clusterId,
  });
  await (await serve({ dataDir })).stop();
  await expect(restore(await loadImage(file), { dataDir, replace: true })).rejects.toThrow('--epoch 2002');
  await expect(restore(await loadImage(file), { dataDir, epoch: 1 })).rejects.toThrow('out of range');
  const second = await restore(await loadImage(file), { dataDir, replace: true, epoch: 2002 });
  expect(second.clusterId).not.toBe(first.clusterId);
  expect((await serve({ dataDir })).status().epoch).toBe(2003);
});

test('a server does not start after an interrupted restore, which can be run again', async () => {
  const file = await (await running()).backUpToFile();
  const dataDir = scratchDir();
  mkdirSync(join(dataDir, 'quorate.new'));
  await expect(serve({ dataDir })).rejects.toThrow(/has not finished. Run it again/);
  await restore(await loadImage(file), { dataDir });
  expect(readdirSync(dataDir)).toEqual(['quorate']);
});

test('the files of another ensemble than the one that answers are not taken for a backup', async () => {
  const [one, other] = [await running(), await running()];
  const sync = (path: string) => other.client.sync(path);
  await expect(backUp({ dataDir: one.dataDir, sync })).rejects.toThrow(/do not keep up/);
  await expect(backUp({ dataDir: scratchDir(), sync })).rejects.toThrow(/holds no Quorate data/);
});

test('a backup never overwrites a file', async () => {
  const file = await (await running()).backUpToFile();
  await expect(saveImage(await loadImage(file), file)).rejects.toThrow(/exists/);
});

test('a backup that is cut, changed or added to anywhere is refused', async () => {
  const { dataDir, backUpToFile } = await running();
  const file = await backUpToFile();
  const sound = readFileSync(file);
  const copies = [
    Buffer.concat([sound, Buffer.from('\n')]),
    gzipSync(sound),
    readFileSync(join(dataDir, 'quorate', 'log.1')),
  ];
  for (let at = 0; at < sound.length; at += at < 40 ? 1 : 13) {
    copies.push(sound.subarray(0, at), Buffer.from(sound.map((byte, index) => (index === at ? byte ^ 1 : byte))));
  }
  // At the end of its first block.
  copies.push(sound.subarray(0, 32 + sound.readInt32BE(24)));
  for (const copy of copies) {
    writeFileSync(file, copy);
    await expect(loadImage(file)).rejects.toThrow(/damaged|was not written by/);
  }
});
