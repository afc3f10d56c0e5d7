import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { StartupError } from './index';
import { clientOf, scratchDir, serve } from './testing/fixture';
import { createRequest, Wire } from './testing/wire';

const fileIn = (dataDir: string, name: string) => join(dataDir, 'quorate', name);
const filesIn = (dataDir: string) => readdirSync(join(dataDir, 'quorate')).sort();

function flip(path: string, at: number) {
  const bytes = readFileSync(path);
  bytes[at] ^= 0x10;
  writeFileSync(path, bytes);
}

function copyOf(dataDir: string) {
  const copy = scratchDir();
  cpSync(dataDir, copy, { recursive: true });
  return copy;
}

async function stateOf(dataDir: string) {
  const server = await serve({ dataDir });
  const { zxid, digest } = server.status();
  await server.stop();
  return { zxid, digest };
}

/** Where the zeros that pad a log begin. */
function endOfBlocks(path: string) {
  const bytes = readFileSync(path);
  let end = 20;
  while (end < bytes.length && bytes.readInt32BE(end) !== 0) end += 12 + bytes.readInt32BE(end + 4);
  return end;
}

/** A session and two creates, with the log's size and the state after each. */
async function smallHistory() {
  const dataDir = scratchDir();
  const server = await serve({ dataDir });
  const steps: { size: number; state: object }[] = [];
  const note = () => {
    const { zxid, digest } = server.status();
    steps.push({ size: endOfBlocks(fileIn(dataDir, 'log.1')), state: { zxid, digest } });
  };
  note();
  const { wire } = await Wire.open(server.port);
  note();
  for (const path of ['/a', '/b']) await wire.send(createRequest(1, path)).reply().then(note);
  await server.stop();
  return { dataDir, steps };
}

/** Writes until the snapshot of that number is complete, and a little more. */
async function historyWithSnapshot(generation: number) {
  const dataDir = scratchDir();
  const server = await serve({ dataDir, snapshotAfterBytes: 1000 });
  const client = await clientOf(server);
  while (!filesIn(dataDir).includes(`snapshot.${generation}`)) await client.create('/n', 'value', { sequential: true });
  await client.close();
  const { zxid, digest } = server.status();
  await server.stop();
  const newest = Math.max(...filesIn(dataDir).map((name) => Number(/^snapshot\.(\d+)$/.exec(name)?.[1] ?? 0)));
  return { dataDir, newest, state: { zxid, digest } };
}

test('with the newest log cut at any byte, the server starts with every whole record', async () => {
  const { dataDir, steps } = await smallHistory();
  for (let size = 0; size <= steps.at(-1).size; size++) {
    const copy = copyOf(dataDir);
    truncateSync(fileIn(copy, 'log.1'), size);
    const expected = (steps.findLast((step) => step.size <= size) ?? steps[0]).state;
    expect({ size, ...(await stateOf(copy)) }).toEqual({ size, ...expected });
  }
});

test('a changed byte anywhere before the tail is never skipped', async () => {
  const { dataDir, steps } = await smallHistory();
  for (let at = 0; at < steps.at(-1).size; at++) {
    flip(fileIn(dataDir, 'log.1'), at);
    await expect(serve({ dataDir })).rejects.toThrow(/log\.1 (is damaged at byte \d+|has a damaged header)\. Restore/);
    flip(fileIn(dataDir, 'log.1'), at);
  }
  expect(await stateOf(dataDir)).toEqual(steps.at(-1).state);
});

test('a session and its ephemeral nodes outlive a restart', async () => {
  const dataDir = scratchDir();
  const first = await serve({ dataDir });
  const client = await clientOf(first);
  const { stat } = await client.create('/mine', 'x', { ephemeral: true });
  await first.stop();
  await serve({ dataDir, clientPort: first.port });
  await new Promise((resolve) => client.onStateChange((state) => state === 'connected' && resolve(state)));
  expect(await client.exists('/mine')).toEqual(stat);
  await client.close();
});

test('two snapshots are kept, and the older one stands in for a damaged newer one', async () => {
  const { dataDir, newest, state } = await historyWithSnapshot(4);
  expect(filesIn(dataDir).filter((name) => name.startsWith('snapshot'))).toHaveLength(2);
  expect(filesIn(dataDir)).not.toContain(`log.${newest - 2}`);
  expect(await stateOf(copyOf(dataDir))).toEqual(state);

  flip(fileIn(dataDir, `snapshot.${newest}`), 100);
  expect(await stateOf(copyOf(dataDir))).toEqual(state);
  flip(fileIn(dataDir, `snapshot.${newest - 1}`), 100);
  await expect(serve({ dataDir })).rejects.toThrow(/snapshot\.\d+ is damaged.*Restore the data directory/);
});

test.each([/^snapshot/, /^log/, /^state/])('without the files %s, the server refuses to start', async (pattern) => {
  const { dataDir } = await historyWithSnapshot(3);
  for (const name of filesIn(dataDir)) if (pattern.test(name)) rmSync(fileIn(dataDir, name));
  const before = filesIn(dataDir);
  await expect(serve({ dataDir })).rejects.toThrow(/is missing\. Restore the data directory/);
  expect(filesIn(dataDir)).toEqual(before);
});

test('a later format is refused as such, and not as damage', async () => {
  const { dataDir } = await smallHistory();
  const bytes = readFileSync(fileIn(dataDir, 'state'));
  bytes.writeInt32BE(2, 8);
  bytes.writeUInt32BE(crc32(bytes.subarray(0, 16)), 16);
  writeFileSync(fileIn(dataDir, 'state'), bytes);
  writeFileSync(fileIn(dataDir, '1.tmp'), '');
  await expect(serve({ dataDir })).rejects.toThrow(/has format 2.*Run the version that wrote it/);
  expect(filesIn(dataDir)).toContain('1.tmp');
});

test('a server does not start empty beside the data of Apache ZooKeeper', async () => {
  const dataDir = scratchDir();
  mkdirSync(join(dataDir, 'version-2'));
  writeFileSync(join(dataDir, 'version-2', 'snapshot.0'), '');
  await expect(serve({ dataDir })).rejects.toThrow(StartupError);
  expect(readdirSync(dataDir)).toEqual(['version-2']);
});

test('a start that fails leaves the directory free', async () => {
  const dataDir = scratchDir();
  await expect(serve({ dataDir, clientPort: (await serve()).port })).rejects.toThrow(/already in use/);
  expect((await serve({ dataDir })).status().role).toBe('standalone');
});
