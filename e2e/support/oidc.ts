import { freePort } from './ports';
import { startNode } from './processes';

/** The library is an ES module, which Jest cannot load here, so it gets a process of its own. */
const PROVIDER = `
  import Provider from 'oidc-provider';
  const { issuer, client } = JSON.parse(process.argv[1]);
  const accounts = new Map();
  const provider = new Provider(issuer, {
    clients: [client],
    pkce: { required: () => true },
    claims: { openid: ['sub'], profile: ['preferred_username', 'groups'], email: ['email'] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
  });
  process.stdin.setEncoding('utf8').on('data', (line) => {
    const { sub, ...claims } = JSON.parse(line);
    accounts.set(sub, claims);
    console.log('known ' + line);
  });
  provider.listen(new URL(issuer).port, '127.0.0.1', () => console.log('listening'));`;

/** The oidc-provider library on loopback, with one client. Its login page takes an account's `sub` and any password. */
export async function startOidcProvider(consoleUrl: string) {
  const issuer = `http://127.0.0.1:${await freePort()}`;
  const client = {
    client_id: 'quorate',
    client_secret: 'a secret: with % and +',
    redirect_uris: [`${consoleUrl}/api/v1/auth/oidc/callback`],
  };
  const child = startNode(['--input-type=module', '-e', PROVIDER, JSON.stringify({ issuer, client })]);
  await child.waitForOutput(/^listening$/m);
  let changes = 0;
  return {
    env: {
      QUORATE_PUBLIC_URL: consoleUrl,
      QUORATE_OIDC_ISSUER: issuer,
      QUORATE_OIDC_CLIENT_ID: client.client_id,
      QUORATE_OIDC_CLIENT_SECRET: client.client_secret,
    },
    async setAccount(sub: string, claims: object): Promise<void> {
      child.write(`${JSON.stringify({ sub, ...claims, change: ++changes })}\n`);
      await child.waitForOutput(new RegExp(`"change":${changes}}`));
    },
    stop: () => child.kill(),
  };
}
