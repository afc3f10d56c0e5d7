import {
  deleteTree,
  digestCredential,
  digestIdentity,
  ensurePath,
  fourLetterWord,
  OPEN_ACL,
  Permission,
  readTree,
} from '@quorate/client';
import { waitUntil } from '../support/wait';
import type { Harness } from './harness';

export function describeOperations(harness: Harness) {
  describe('operations', () => {
    it('creates, reads, changes and deletes a znode, checking versions', async () => {
      const client = harness.admin;
      const created = await client.create('/größe', 'ß😀');
      expect(created).toMatchObject({ path: '/größe', stat: { version: 0, dataLength: 6, ephemeralOwner: 0n } });
      expect((await client.getData('/größe')).data.toString()).toBe('ß😀');
      expect(await client.setData('/größe', Uint8Array.of(0, 255), { version: 0 })).toMatchObject({ version: 1 });
      expect([...(await client.getData('/größe')).data]).toEqual([0, 255]);
      expect(await client.getChildrenWithStat('/')).toMatchObject({ children: ['größe'], stat: { numChildren: 1 } });
      await expect(client.delete('/größe', { version: 0 })).rejects.toMatchObject({
        code: 'BadVersion',
        outcome: 'failed',
        path: '/größe',
      });
      await client.delete('/größe', { version: 1 });
      await client.sync();
      expect(await client.exists('/größe')).toBeNull();
      await expect(client.getData('/größe')).rejects.toMatchObject({ code: 'NoNode' });
    });

    it('writes the bytes that a buffer held when it was passed', async () => {
      const bytes = Buffer.from('first');
      const created = harness.admin.create('/a', bytes);
      bytes.write('later');
      await created;
      expect((await harness.admin.getData('/a')).data.toString()).toBe('first');
    });

    it('numbers sequential znodes, and deletes ephemeral ones on close', async () => {
      const client = await harness.client();
      const first = await client.create('/', '', { sequential: true });
      const second = await client.create('/n-', '', { sequential: true, ephemeral: true });
      expect([first.path, second.path]).toEqual(['/0000000000', '/n-0000000001']);
      expect(second.stat.ephemeralOwner).toBe(client.sessionId);
      expect([await client.getEphemerals(), await client.countDescendants('/')]).toEqual([[second.path], 2]);
      await client.close();
      expect(await harness.admin.getChildren('/')).toEqual(['0000000000']);
    });

    it('creates containers and TTL znodes, alone and in a multi, which the server then removes', async () => {
      const client = harness.admin;
      await client.create('/box', '', { container: true });
      await client.create('/box/item');
      await client.create('/ttl', '', { ttlMs: 1 });
      const results = await client.multi([
        { type: 'create', path: '/box2', container: true },
        { type: 'create', path: '/box2/item' },
        { type: 'create', path: '/ttl-', ttlMs: 1, sequential: true },
        { type: 'create', path: '/plain' },
      ]);
      expect(results.map(({ path }) => path)).toEqual(['/box2', '/box2/item', '/ttl-0000000003', '/plain']);
      await Promise.all([client.delete('/box/item'), client.delete('/box2/item')]);
      await waitUntil('only the plain znode is left', async () => (await client.getChildren('/')).join() === 'plain');
    });

    it('applies all of a multi or none, and names the operation that failed', async () => {
      const client = harness.admin;
      expect(
        await client.multi([
          { type: 'create', path: '/a', data: '1' },
          { type: 'setData', path: '/a', data: '22', version: 0 },
          { type: 'check', path: '/a', version: 1 },
        ]),
      ).toMatchObject([{ path: '/a' }, { version: 1, dataLength: 2 }, undefined]);
      const failing = client.multi([
        { type: 'delete', path: '/a' },
        { type: 'create', path: '/no/parent' },
        { type: 'create', path: '/b' },
      ]);
      await expect(failing).rejects.toMatchObject({
        code: 'NoNode',
        opIndex: 1,
        path: '/no/parent',
        outcome: 'failed',
      });
      expect(
        await client.multiRead([
          { type: 'getData', path: '/b' },
          { type: 'getChildren', path: '/' },
          { type: 'getData', path: '/a' },
        ]),
      ).toMatchObject([{ code: 'NoNode' }, ['a'], { data: Buffer.from('22') }]);
    });

    it('sends a multi of exactly the limit, and refuses one byte more without losing the connection', async () => {
      const client = await harness.client();
      const states: string[] = [];
      client.onStateChange((state) => states.push(state));
      const ofSize = (path: string, bytes: number) => {
        const overhead = client.multiBytes([{ type: 'create', path }]);
        return [{ type: 'create', path, data: Buffer.alloc(bytes - overhead) }] as const;
      };
      await client.multi(ofSize('/a', client.maxRequestBytes));
      await expect(client.multi(ofSize('/b', client.maxRequestBytes + 1))).rejects.toMatchObject({
        code: 'RequestTooLarge',
        outcome: 'failed',
      });
      expect((await client.getData('/a')).data.length).toBeGreaterThan(1_000_000);
      expect(states).toEqual([]);
    });

    it('keeps the order of 4,000 pipelined writes and reads', async () => {
      const client = harness.admin;
      await client.create('/n');
      const numbers = Array.from({ length: 2000 }, (_, index) => String(index));
      const seen = await Promise.all(
        numbers.map((number) => Promise.all([client.setData('/n', number), client.getData('/n')])),
      );
      expect(seen.map(([, { data }]) => data.toString())).toEqual(numbers);
    });

    it('honours ACLs, with credentials given up front or later', async () => {
      const acl = [{ ...digestIdentity('ann', 'pä:ss'), perms: Permission.All }];
      const owner = await harness.client({ auth: [digestCredential('ann', 'pä:ss')] });
      expect(await owner.whoAmI()).toContainEqual({ scheme: 'digest', id: 'ann' });
      await owner.create('/private', 'x', { acl });
      expect(await owner.getAcl('/private')).toMatchObject({ acl, stat: { aversion: 0 } });

      const other = await harness.client();
      await expect(other.getData('/private')).rejects.toMatchObject({ code: 'NoAuth' });
      await other.addAuth('digest', 'ann:pä:ss');
      expect(await other.setAcl('/private', OPEN_ACL, { version: 0 })).toMatchObject({ aversion: 1 });
      expect((await harness.admin.getData('/private')).data.toString()).toBe('x');
    });

    it('reports a credential that the server refuses', async () => {
      const client = await harness.client();
      await expect(client.addAuth('nonsense', 'x')).rejects.toMatchObject({ code: 'AuthFailed' });
      expect(await client.getChildren('/')).toEqual([]);
      await expect(harness.client({ auth: [{ scheme: 'nonsense', credential: 'x' }] })).rejects.toMatchObject({
        code: 'AuthFailed',
      });
    });

    it('makes, reads and deletes whole trees', async () => {
      const client = harness.admin;
      await Promise.all([ensurePath(client, '/a/b/c'), ensurePath(client, '/a/b/d')]);
      expect([...(await readTree(client, '/a')).keys()].sort()).toEqual(['/a', '/a/b', '/a/b/c', '/a/b/d']);
      await deleteTree(client, '/a');
      expect((await readTree(client, '/a')).size).toBe(0);
    });

    it('asks a four-letter word', async () => {
      expect(await fourLetterWord({ host: '127.0.0.1', port: harness.server.port }, 'ruok')).toBe('imok');
    });
  });
}
