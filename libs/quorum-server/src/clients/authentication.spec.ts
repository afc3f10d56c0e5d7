import { createHash } from 'node:crypto';
import { digestCredential, digestIdentity, Permission } from '@quorate/client';
import { ErrorCode, Op, Xid } from '@quorate/protocol';
import { clientOf, serve } from '../testing/fixture';
import { createRequest, request, Wire } from '../testing/wire';

const saslUsers = { ann: 'secret-of-ann', bob: 'secret-of-bob' };
const md5 = (data) => createHash('md5').update(data).digest();
const token = (text: string) => request(1, Op.Sasl, (out) => out.string(text));

/** Asks for a challenge, and returns the function that answers it. */
async function beginSasl(port: number) {
  const { wire } = await Wire.open(port);
  const [, nonce] = /nonce="(.*?)"/.exec((await wire.send(token('')).reply()).body.string());
  const responseFor = (user: string, password: string) => {
    const a1 = Buffer.concat([md5(`${user}:zk-sasl-md5:${password}`), Buffer.from(`:${nonce}:mine`)]);
    const [key, target] = [a1, 'AUTHENTICATE:zookeeper/zk-sasl-md5'].map((part) => md5(part).toString('hex'));
    const response = md5(`${key}:${nonce}:00000001:mine:auth:${target}`).toString('hex');
    const fixed = 'realm="zk-sasl-md5",nc=00000001,cnonce="mine",digest-uri="zookeeper/zk-sasl-md5",qop=auth';
    return token(`username="${user}",nonce="${nonce}",${fixed},response=${response}`);
  };
  return {
    wire,
    responseFor,
    logIn: async (user, password) => (await wire.send(responseFor(user, password)).reply()).error,
  };
}

async function identitiesOf(wire: Wire) {
  const { body } = await wire.send(request(2, Op.WhoAmI)).reply();
  return body.list(() => `${body.string()}:${body.string()}`);
}

describe('SASL', () => {
  test('interleaved exchanges each prove their own user', async () => {
    const { port } = await serve({ saslUsers });
    const [first, second] = [await beginSasl(port), await beginSasl(port)];
    expect([await second.logIn('bob', saslUsers.bob), await first.logIn('ann', saslUsers.ann)]).toEqual([0, 0]);
    expect(await identitiesOf(first.wire)).toEqual(['ip:127.0.0.1', 'sasl:ann']);
    expect(await identitiesOf(second.wire)).toEqual(['ip:127.0.0.1', 'sasl:bob']);
  });

  test.each([
    ['an unknown user with the password of the last to log in', 'eve', saslUsers.ann],
    ['a user with the password of another', 'bob', saslUsers.ann],
    ['a name that every object has', 'constructor', `${Object}`],
  ])('%s fails, and is closed', async (_, user, password) => {
    const { port } = await serve({ saslUsers });
    const [honest, other] = [await beginSasl(port), await beginSasl(port)];
    expect(await honest.logIn('ann', saslUsers.ann)).toBe(0);
    expect(await other.logIn(user, password)).toBe(ErrorCode.AuthFailed);
    expect(await other.wire.next()).toBeNull();
  });

  test('a response is good for one challenge only', async () => {
    const { port } = await serve({ saslUsers });
    const [first, second] = [await beginSasl(port), await beginSasl(port)];
    const reply = await second.wire.send(first.responseFor('ann', saslUsers.ann)).reply();
    expect(reply.error).toBe(ErrorCode.AuthFailed);
  });
});

describe('enforced authentication', () => {
  test.each([
    ['a ping', request(Xid.Ping, Op.Ping)],
    ['a write', createRequest(1, '/a')],
  ])('%s before it is refused, and ends the connection', async (_, early) => {
    const server = await serve({ requiredAuthSchemes: ['digest'] });
    const { wire } = await Wire.open(server.port);
    wire.send(early, createRequest(2, '/a'));
    expect([await wire.reply(), await wire.reply()]).toMatchObject([
      { error: ErrorCode.SessionClosedRequireAuth },
      null,
    ]);
    expect(await (await clientOf(server, { auth: [digestCredential('ann', 'pw')] })).exists('/a')).toBeNull();
  });

  test('a write may follow the SASL response without waiting for it', async () => {
    const { wire, responseFor } = await beginSasl((await serve({ saslUsers, requiredAuthSchemes: ['sasl'] })).port);
    wire.send(responseFor('ann', saslUsers.ann), createRequest(2, '/a'));
    expect([await wire.reply(), await wire.reply()]).toMatchObject([{ error: 0 }, { xid: 2, error: 0 }]);
  });
});

test('the super digest passes every ACL, but cannot edit the member list by hand', async () => {
  const server = await serve({ superIdentities: [digestIdentity('super', 'right')] });
  const [root, other] = await Promise.all(
    ['right', 'wrong'].map((pw) => clientOf(server, { auth: [digestCredential('super', pw)] })),
  );
  await other.create('/closed', 'x', { acl: [{ perms: Permission.All, ...digestIdentity('ann', 'pw') }] });
  await expect(other.getData('/closed')).rejects.toMatchObject({ code: 'NoAuth' });
  expect(`${(await root.getData('/closed')).data}`).toBe('x');
  await expect(root.setData('/zookeeper/config', 'x')).rejects.toMatchObject({ code: 'BadArguments' });
});
