import { appendFileSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@quorate/client';
import { type ImportOptions, importZooKeeper, restore, startServer } from '@quorate/quorum-server';
import { readZooKeeperSnapshot } from '@quorate/storage';
import { ZooKeeperReplay } from '@quorate/tree';
import adler from 'adler-32';
import { quorate, quorateJson } from '../../support/cli';
import { dumpTree, fingerprint } from '../../support/dump';
import { tempDir } from '../../support/files';
import { freePort } from '../../support/ports';
import { waitUntil } from '../../support/wait';
import { Source, zxidIn } from './source';
import { OWNER } from './workload';

const scratch = tempDir('import');
afterAll(() => scratch.remove());

const quiet = { clientPort: 0, extendedTypesEnabled: true, containerCheckIntervalMs: 100, log: () => undefined };
const read = ({ dataDir, dataLogDir }: Source, options?: Partial<ImportOptions>) =>
  importZooKeeper({ dataDir, dataLogDir, ...options });

async function serving<T>(dataDir: string, use: (client) => Promise<T>): Promise<T> {
  const server = await startServer({ ...quiet, dataDir });
  const client = await connect(`127.0.0.1:${server.port}`, OWNER);
  return use(client).finally(() => client.close().then(() => server.stop()));
}

async function dumpOfImport(source: Source): Promise<string[]> {
  const dataDir = mkdtempSync(join(scratch.path, 'member-'));
  await restore(await read(source), { dataDir });
  return serving(dataDir, (client) => dumpTree(client));
}

function alter(path: string, change: (bytes: Buffer) => unknown): void {
  const bytes = readFileSync(path);
  change(bytes);
  writeFileSync(path, bytes);
}

/** Where each of a log's records starts, and then where the last one ends. */
function recordOffsets(path: string): number[] {
  const bytes = readFileSync(path);
  const offsets = [16];
  for (let at = 16; bytes.readInt32BE(at + 8) > 0;) offsets.push((at += 13 + bytes.readInt32BE(at + 8)));
  return offsets;
}

describe('data that ZooKeeper wrote under load', () => {
  let source: Source;
  beforeAll(async () => void (source = await Source.write(scratch.path, 4000, 800, { snapCount: 1500 })));

  test('is imported in place, to the same tree, and its files are left alone', async () => {
    const { dataDir, dataLogDir, root, dump } = source.copy();
    const zooCfg = join(root, 'zoo.cfg');
    writeFileSync(zooCfg, `dataDir=${dataDir}\ndataLogDir=${dataLogDir}\nclientPort=${await freePort()}\n`);
    const originals = () => [...fingerprint(join(dataDir, 'version-2')), ...fingerprint(dataLogDir)];
    const before = originals();

    const refused = await quorate(['server', zooCfg]);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('quorate import-zookeeper') });
    const { stdout } = await quorate(['import-zookeeper', zooCfg]);
    expect(stdout).toContain("The tree matches ZooKeeper's digest");
    expect(stdout).toContain("Sessions that keep ZooKeeper's guessable passwords until they end: 1.");
    expect(originals()).toEqual(before);

    await serving(dataDir, async (client) => {
      expect(await dumpTree(client)).toEqual(dump);
      expect((await client.create('/queue/item-', '', { sequential: true })).path).toBe(await nextItem(client));
      const use = `${(await client.getData('/zookeeper/quota/queue/zookeeper_stats')).data}`;
      expect(use).toContain(`count=${(await client.countDescendants('/queue')) + 1},`);
      await client.delete('/container/child');
      await waitUntil('the container is reaped', async () => (await client.exists('/container')) === null);
      expect(await client.exists('/unused-container')).not.toBeNull();
    });
    expect((await quorate(['import-zookeeper', zooCfg])).stderr).toContain('--replace');

    async function nextItem(client) {
      // Each multi that made an item also set the data of the queue.
      return `/queue/item-${`${(await client.exists('/queue')).version}`.padStart(10, '0')}`;
    }
  });

  test('gives the same state from every snapshot, fuzzy or not, as from the whole log', async () => {
    const copy = source.copy();
    const digests = new Set<number>();
    let fuzzy = 0;
    for (const snapshot of [...copy.snapshots.reverse(), null]) {
      const imported = await read(copy);
      expect(imported.digest).toBe(imported.records > 0 ? 'matches' : 'not recorded');
      // Quorate's own digest covers the ACLs and the sessions too.
      digests.add(imported.tree.digest);
      if (snapshot === null) break;
      if (imported.snapshot === snapshot) {
        const replay = new ZooKeeperReplay(0);
        await readZooKeeperSnapshot(snapshot, replay);
        if (replay.snapshotZxid > zxidIn(snapshot)) fuzzy++;
      }
      rmSync(snapshot);
    }
    expect(digests.size).toBe(1);
    expect(fuzzy).toBeGreaterThan(0);
  });
});

test('a Snappy snapshot is read, and a damaged one is passed over', async () => {
  const settings = { snapCount: 1000, 'snapshot.compression.method': 'snappy' };
  await expectCompressed(await Source.write(scratch.path, 1000, 20, settings), /\.snappy$/);
});

async function expectCompressed(source: Source, suffix: RegExp): Promise<void> {
  const { snapshot, tree } = await read(source);
  expect(snapshot).toMatch(suffix);
  expect(zxidIn(snapshot!)).toBeGreaterThan(0);
  expect(await dumpOfImport(source)).toEqual(source.dump);
  await expectPassedOver(source, snapshot!, tree.digest);
}

/** Cuts the snapshot short, and changes a byte of it, at places all over the file. */
async function expectPassedOver(source: Source, snapshot: string, digest: number): Promise<void> {
  const sound = readFileSync(snapshot);
  for (const at of [0, 21, sound.length >> 1, sound.length - 3]) {
    for (const damaged of [sound.subarray(0, at), sound.map((byte, index) => (index === at ? ~byte : byte))]) {
      writeFileSync(snapshot, damaged);
      const imported = await read(source);
      expect(imported.tree.digest).toBe(digest);
      // Snappy has no checksum of its own, and a changed back reference can point at equal bytes.
      if (snapshot.endsWith('.snappy') && damaged.length === sound.length) continue;
      expect(imported.warnings).toContainEqual(expect.stringContaining(`${snapshot} is damaged`));
    }
  }
  writeFileSync(snapshot, sound);
}

test('so is a gzip snapshot, beside logs without digests or lists of closed nodes', async () => {
  const settings = {
    'snapshot.compression.method': 'gz',
    'digest.enabled': 'false',
    'closeSessionTxn.enabled': 'false',
  };
  const source = await Source.write(scratch.path, 1000, 20, { snapCount: 1000, ...settings });
  expect((await read(source)).digest).toBe('not recorded');
  await expectCompressed(source, /\.gz$/);
});

describe('incomplete or damaged files', () => {
  let sound: Source;
  let source: Source;
  let lastLog: string;
  let offsets: number[];
  beforeAll(async () => {
    sound = await Source.write(scratch.path, 200, 100, { snapCount: 400 });
    // With the second snapshot as the newest, several logs are needed.
    for (const snapshot of sound.snapshots.slice(2)) rmSync(snapshot);
    while (recordOffsets(sound.logs.at(-1)!).length < 5) rmSync(sound.logs.at(-1)!);
  });
  beforeEach(() => {
    source = sound.copy();
    lastLog = source.logs.at(-1)!;
    offsets = recordOffsets(lastLog);
  });

  test('a damaged snapshot is passed over, unless the logs that would replace it are gone', async () => {
    await expectPassedOver(source, source.snapshots[1], (await read(source)).tree.digest);
    truncateSync(source.snapshots[1], 100);
    rmSync(source.logs[0]);
    await expect(read(source)).rejects.toThrow(/is damaged.*are missing from the logs/);
  });

  test("the last zxid that ZooKeeper 3.9 puts at a snapshot's end is accepted", async () => {
    const snapshot = source.snapshots[1];
    const tail = Buffer.concat([Buffer.alloc(16), Buffer.from('\0\0\0\x01/')]);
    tail.writeUInt32BE(zxidIn(snapshot), 4);
    tail.writeUInt32BE(adler.buf(Buffer.concat([readFileSync(snapshot), tail.subarray(0, 8)])) >>> 0, 12);
    appendFileSync(snapshot, tail);
    expect(await read(source)).toMatchObject({ snapshot, warnings: [], digest: 'matches' });
  });

  test('a missing log is refused', async () => {
    rmSync(source.logs.at(-2)!);
    await expect(read(source)).rejects.toThrow(/The writes between zxid 0x\w+ and 0x\w+.* are missing/);
  });

  test('logs that end before the snapshot are refused', async () => {
    for (const log of source.logs.slice(1)) rmSync(log);
    writeFileSync(join(source.dataDir, 'version-2', 'snapshot.ffff'), '');
    await expect(read(source)).rejects.toThrow(/The writes after zxid .* up to 0xffff at least, are missing/);
  });

  test('a dataDir without its dataLogDir is refused', async () => {
    const { code, stderr } = await quorate(['import-zookeeper', source.dataDir, '--dry-run']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('--data-log-dir') });
    const args = ['--data-log-dir', join(source.dataLogDir, 'version-2'), '--dry-run'];
    expect(await quorateJson(['import-zookeeper', source.dataDir, ...args])).toMatchObject({ digest: 'matches' });
  });

  test('a change to any byte of a record is refused', async () => {
    const bytes = readFileSync(lastLog);
    for (let at = offsets.at(-4)!; at < offsets.at(-3)!; at += at < offsets.at(-4)! + 12 ? 1 : 7) {
      writeFileSync(
        lastLog,
        bytes.map((byte, index) => (index === at ? byte ^ 0x10 : byte)),
      );
      await expect(read(source)).rejects.toThrow(`${lastLog} is damaged`);
    }
  });

  test.each([
    ['zeroed in the middle', () => alter(lastLog, (bytes) => bytes.fill(0, offsets[1], offsets[2]))],
    ['without an end mark in the middle', () => alter(lastLog, (bytes) => (bytes[offsets[2] - 1] = 0))],
    ['cut inside a record', () => truncateSync(lastLog, offsets[2] + 20)],
    ['cut inside the header of a record', () => truncateSync(lastLog, offsets[2] + 10)],
    ['cut inside its header', () => truncateSync(lastLog, 7)],
  ])('a log that is %s is refused', async (_, damage) => {
    damage();
    await expect(read(source)).rejects.toThrow(`${lastLog} is damaged`);
  });

  test('a last record that a crash left half written is left out, with a warning', async () => {
    const { records } = await read(source);
    alter(lastLog, (bytes) => bytes.fill(0, offsets.at(-2)! + 40));
    const warnings = [expect.stringContaining('half-written')];
    expect(await read(source)).toMatchObject({ records: records - 1, warnings, digest: 'matches' });
  });

  test('a wrong tree behind sound checksums fails the digest', async () => {
    const snapshot = source.snapshots[1];
    alter(snapshot, (bytes) => {
      bytes.write('an HOUR', bytes.indexOf('an hour'));
      for (const seal of [bytes.length - 46, bytes.length - 13]) {
        bytes.writeUInt32BE(adler.buf(bytes.subarray(0, seal)) >>> 0, seal + 4);
      }
    });
    await expect(read(source)).rejects.toThrow(/does not match the digest.*--ignore-digest/);
    expect(await read(source, { ignoreDigest: true })).toMatchObject({ snapshot, digest: 'differs' });
  });

  test('a server refuses data that is only in dataLogDir, and writes made since the import', async () => {
    const { dataLogDir } = source;
    const dataDir = join(source.root, 'elsewhere');
    await expect(startServer({ ...quiet, dataDir, dataLogDir })).rejects.toThrow(/not been imported.*import-zookeeper/);

    const bytes = readFileSync(lastLog);
    alter(lastLog, (earlier) => earlier.fill(0, offsets.at(-2)));
    await restore(await read(source), { dataDir, dataLogDir });
    await (await startServer({ ...quiet, dataDir, dataLogDir })).stop();
    writeFileSync(lastLog, bytes);
    await expect(startServer({ ...quiet, dataDir, dataLogDir })).rejects.toThrow(/has run since its data was imported/);
  });
});
