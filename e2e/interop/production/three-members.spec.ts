import { Quorate } from '@quorate/sdk';
import { waitUntil } from '../../support/wait';
import { startPostgres } from '../api/postgres';
import { type Member, prepareTrio } from './trio';

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let trio: Awaited<ReturnType<typeof prepareTrio>>;
let members: Member[];

beforeAll(async () => {
  postgres = await startPostgres();
  trio = await prepareTrio(postgres.url);
  members = trio.members;
  await Promise.all(members.map((member) => member.start()));
});

afterAll(async () => {
  await trio?.stop();
  postgres?.stop();
});

function sharePassword(password: string) {
  for (const member of members) member.password = password;
}

describe('three processes of quorate start', () => {
  it('become one platform with one password when they start at once', async () => {
    const passwords = members.map(({ password }) => password).filter(Boolean);
    expect(passwords).toHaveLength(1);
    sharePassword(passwords[0]);
    expect(new Set(members.map(({ connectString }) => connectString)).size).toBe(1);
    expect(members[0].connectString.split(',')).toHaveLength(3);
    for (const member of members) expect(member.process.output).not.toContain('hunter2');
  });

  it('survive the loss of each, with its logins, registrations, releases and audit rows', async () => {
    const service = await Quorate.connect({ connect: members[0].connectString, cacheDir: false });
    const released: string[] = [];
    const publish = async (member: Member) => {
      const release = { baseRevision: released.length, set: { n: `${released.length + 1}` } };
      released.unshift((await member.change('POST', '/config/orders/releases', release)).id);
    };
    try {
      await service.register({ service: 'orders', id: 'a', address: '127.0.0.1', port: 1 });
      const config = await service.config({ app: 'orders' });
      for (const lost of members) {
        const headers = await lost.logIn();
        await publish(lost);
        await lost.kill();
        for (const survivor of members.filter((member) => member !== lost)) {
          expect((await survivor.request('/auth/me', { headers })).status).toBe(200);
          await survivor.logIn();
          await publish(survivor);
          await survivor.shows('/services/orders/instances', [{ id: 'a', status: 'up' }]);
          expect((await survivor.get('/config/orders/releases')).map(({ id }) => id)).toEqual(released);
        }
        await waitUntil('the service has the release', () => config.current.get('n') === `${released.length}`);
        await lost.start();
        expect((await lost.request('/auth/me', { headers })).status).toBe(200);
      }
    } finally {
      await service.close();
    }
  });

  it('stop cleanly on SIGTERM, also without a quorum and a database', async () => {
    postgres.crash();
    for (const member of members) expect(await member.kill('SIGTERM')).toBe(0);
    members[0].launch();
    await members[0].process.waitForOutput(/Waiting for a majority/);
    expect(await members[0].kill('SIGTERM')).toBe(0);
  });

  it('serve services when they start with the database down, and the API once it is back', async () => {
    const starts = members.map((member) => member.start());
    try {
      await Promise.all(members.map(({ process }) => process.waitForOutput(/API cannot start yet.*database/)));
      const service = await Quorate.connect({ connect: members[0].connectString, cacheDir: false });
      expect((await service.config({ app: 'orders' })).current.get('n')).toBe('9');
      await service.close();
    } finally {
      postgres.resume();
      await Promise.all(starts);
    }
    expect(await members[0].get('/config/orders/releases')).toHaveLength(9);
  });
});
