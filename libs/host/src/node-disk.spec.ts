import { linkSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { nodeDisk } from './index';

const SIZE = 200 << 20;

describe('removing a large file', () => {
  let directory, path, file;
  beforeEach(async () => {
    directory = mkdtempSync(join(tmpdir(), 'quorate-disk-'));
    path = join(directory, 'large');
    file = await nodeDisk.create(path);
    await file.truncate(SIZE);
  });
  afterEach(async () => {
    await file.close();
    rmSync(directory, { recursive: true });
  });

  test('shrinks it first, so that little is left to free at once', async () => {
    await nodeDisk.remove(path);
    expect(readdirSync(directory)).toEqual([]);
    expect(await file.size()).toBeLessThanOrEqual(16 << 20);
  });

  test('leaves it whole under another name', async () => {
    linkSync(path, join(directory, 'link'));
    await nodeDisk.remove(path);
    expect(readdirSync(directory)).toEqual(['link']);
    expect(statSync(join(directory, 'link')).size).toBe(SIZE);
  });
});
