import { execFileSync } from 'node:child_process';
import { connect } from '@quorate/client';
import { Quorate } from '@quorate/sdk';
import { requirePackages } from '../support/debian';
import { freePort } from '../support/ports';
import { startQuorumServer } from '../support/server';
import type { TestServer } from '../support/test-server';

let server: TestServer;
let address: string;
let tls: { key: string; cert: string; ca: string };

beforeAll(async () => {
  requirePackages('openssl');
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=orders';
  const args = [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'];
  const pem = execFileSync('openssl', args, { encoding: 'utf8', stdio: 'pipe' });
  tls = { key: pem, cert: pem, ca: pem };
  const secureClientPort = await freePort();
  address = `127.0.0.1:${secureClientPort}`;
  server = await startQuorumServer({ secureClientPort, clientTls: tls });
});
afterAll(() => server?.stop());

it('works over TLS, under the identity of its certificate', async () => {
  const quorate = await Quorate.connect({ connect: address, tls });
  try {
    const { client } = quorate;
    expect(await client.whoAmI()).toContainEqual({ scheme: 'x509', id: 'CN=orders' });
    const values = Array.from({ length: 20 }, (_, index) => Buffer.alloc(300_000, index));
    await Promise.all(values.map((value, index) => client.create(`/${index}`, value)));
    const intact = await Promise.all(
      values.map(async (value, index) => value.equals((await client.getData(`/${index}`)).data)),
    );
    expect(intact).not.toContain(false);
  } finally {
    await quorate.close();
  }
});

it('names the cause if it does not trust the server, or cannot use its own key', async () => {
  await expect(connect(address, { tls: {}, connectTimeoutMs: 2000 })).rejects.toThrow('DEPTH_ZERO_SELF_SIGNED_CERT');
  await expect(connect(address, { tls: { ...tls, key: 'client.key' } })).rejects.toThrow('not their paths');
});
