import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { crc32 } from 'node:zlib';
import { Quorate } from '@quorate/sdk';
import { version } from '../../../package.json';
import { quorate, quorateJson } from '../../support/cli';
import { fingerprint } from '../../support/dump';
import { type TempDir, tempDir } from '../../support/files';
import { startPlatform } from '../../support/platform';
import { dumpStoredZnodes, Fixture, RELEASES, withTreeOf } from './fixture';

let scratch: TempDir;
let dataDir: string;
let memberDir: string;

function useCopyOf(fixture: Fixture): void {
  beforeEach(() => {
    scratch = tempDir('stored');
    dataDir = join(scratch.path, 'data');
    memberDir = join(dataDir, 'tree/quorate');
    fixture.copyDataTo(dataDir);
  });
  afterEach(() => scratch.remove());
}

describe.each(readdirSync(RELEASES))('what release %s stored', (release) => {
  const fixture = new Fixture(release);
  const { expected } = fixture;
  useCopyOf(fixture);

  it('gives every znode, from a snapshot and a log', async () => {
    expect(readdirSync(memberDir).join()).toMatch(/log\.\d.*snapshot\.\d/);
    expect(await withTreeOf(dataDir, dumpStoredZnodes)).toEqual(expected.tree);
  });

  it('gives every znode from its backup', async () => {
    rmSync(memberDir, { recursive: true });
    await quorateJson(['restore', fixture.pathOf('tree.backup'), '--data-dir', dataDir]);
    expect(await withTreeOf(dataDir, dumpStoredZnodes)).toEqual(expected.tree);
  });

  it('runs as a platform, with its history, secrets, users and credentials', async () => {
    const platform = await startPlatform({ dataDir, args: ['--timeline-days', '3650'] });
    try {
      for (const [path, answer] of Object.entries(expected.answers)) {
        expect({ [path]: await platform.get(path) }).toMatchObject({ [path]: answer });
      }
      for (const { username, password } of expected.logins) await platform.logIn(username, password);
      const me = await platform.as({ authorization: `Bearer ${expected.token}` }).send('GET', '/auth/me');
      expect(me.body).toMatchObject({ username: 'editor-1' });

      const app = await Quorate.connect({ connect: platform.connectString, credential: expected.credential });
      const { current } = await app.config({ app: 'orders' }).finally(() => app.close());
      expect(current.get('db.password')).toBe(expected.secret);

      // A rollback needs the former secret, which only the database still has.
      await platform.change('POST', '/config/orders/releases', { baseRevision: 3, restore: 1 });
      const revealed = await platform.change('POST', '/config/orders/reveal', { key: 'db.password' });
      expect(revealed).toMatchObject({ value: 'the first password' });
    } finally {
      await platform.stop();
    }
  });
});

it('keeps the whole history in quorate.db once it has stopped, so that a copy of that file is a backup', async () => {
  const platform = await startPlatform();
  try {
    await platform.change('POST', '/config/orders/releases', { baseRevision: 0, set: { greeting: 'Hello' } });
    await platform.shows('/audit?target=orders', [{ target: 'orders' }]);
    await platform.kill('SIGTERM');
    const copy = join(platform.dataDir, 'copy.db');
    cpSync(join(platform.dataDir, 'quorate.db'), copy);
    const database = new DatabaseSync(copy);
    expect(database.prepare("SELECT target FROM audit WHERE target = 'orders'").all()).toHaveLength(1);
    database.close();
  } finally {
    await platform.stop();
  }
});

describe('a newer format is refused and left untouched', () => {
  const fixture = new Fixture(version);
  useCopyOf(fixture);

  async function expectRefusal(cause: RegExp): Promise<void> {
    const { code, stderr } = await quorate(['start', '--data-dir', dataDir, '--port', '0', '--http-port', '0']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(cause) });
  }

  function raiseFormatOf(file: string): void {
    const bytes = readFileSync(file);
    bytes.writeInt32BE(99, 8);
    bytes.writeUInt32BE(crc32(bytes.subarray(0, 16)), 16);
    writeFileSync(file, bytes);
  }

  it.each(['state', 'snapshot', 'log'])("in the member's %s", async (kind) => {
    for (const name of readdirSync(memberDir)) if (name.startsWith(kind)) raiseFormatOf(join(memberDir, name));
    const before = fingerprint(dataDir);
    await expectRefusal(/has format 99, and this Quorate reads format \d/);
    expect(fingerprint(dataDir)).toEqual(before);
  });

  it('in a backup', async () => {
    const file = join(scratch.path, 'tree.backup');
    cpSync(fixture.pathOf('tree.backup'), file);
    raiseFormatOf(file);
    const before = fingerprint(scratch.path);
    const { code, stderr } = await quorate(['restore', file, '--data-dir', dataDir, '--replace']);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('has format 99') });
    expect(fingerprint(scratch.path)).toEqual(before);
  });

  it("in the platform's znodes", async () => {
    const before = await withTreeOf(dataDir, async (client) => {
      const stamp = JSON.parse(`${(await client.getData('/quorate')).data}`);
      await client.setData('/quorate', JSON.stringify({ ...stamp, format: 99 }));
      return dumpStoredZnodes(client);
    });
    await expectRefusal(/\/quorate has format 99, and this Quorate reads format \d/);
    expect(await withTreeOf(dataDir, dumpStoredZnodes)).toEqual(before);
  });

  it('in the database', async () => {
    const file = join(dataDir, 'quorate.db');
    const database = new DatabaseSync(file);
    database.exec("INSERT INTO migrations (timestamp, name) VALUES (9999999999999, 'FromTheFuture9999999999999')");
    database.close();
    const before = readFileSync(file);
    await expectRefusal(/a newer Quorate .* FromTheFuture.*Run the version that wrote it/);
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(await withTreeOf(dataDir, dumpStoredZnodes)).toEqual(fixture.expected.tree);
  });
});
