import type { Random, Socket } from '@quorate/host';
import { DecodeError, ErrorCode, type Identity, type Reader, type Writer } from '@quorate/protocol';
import { Identities, type Policy } from '@quorate/tree';
import { createHash } from 'node:crypto';
import type { Settings } from '../config/options';
import { isAdmitted } from './admission';
import { DigestMd5Exchange } from './sasl';

/** Identities travel with every forwarded write, and an `auth` ACL stores them all. */
const MAX_IDENTITY_BYTES = 8 << 10;
const MAX_SASL_TOKEN_BYTES = 4096;
const NONCE_BYTES = 30;

/** What one connection has proved about itself. Any error from here ends the connection. */
export class Authentication {
  identities = new Identities([]);
  /** It may do more than authenticate. */
  admitted = false;
  /** Those of its identities that the policy named when it was last reviewed. */
  private credentials: readonly Identity[] = [];
  private exchange: DigestMd5Exchange | null = null;

  constructor(
    { remote, peerName }: Socket,
    private readonly settings: Settings,
    private readonly random: Random,
    private readonly policy: Policy,
  ) {
    this.add({ scheme: 'ip', id: remote.host });
    if (peerName !== undefined) this.add({ scheme: 'x509', id: peerName });
  }

  onAuth(body: Reader): ErrorCode {
    body.int();
    const scheme = body.string();
    const credentials = body.buffer();
    const inherent =
      (scheme === 'ip' || scheme === 'x509') && this.identities.list.some((one) => one.scheme === scheme);
    if (inherent) return ErrorCode.Ok;
    if (scheme !== 'digest' || credentials === null) return ErrorCode.AuthFailed;
    const hash = createHash('sha1').update(credentials).digest('base64');
    return this.add({ scheme, id: `${credentials.toString().split(':')[0]}:${hash}` });
  }

  /** Writes the next token to `reply`. */
  onSasl(body: Reader, reply: Writer): ErrorCode {
    const token = body.buffer();
    if (token === null || token.length > MAX_SASL_TOKEN_BYTES) throw new DecodeError('its SASL token is malformed');
    const { saslUsers = {}, requiredAuthSchemes } = this.settings;
    const { exchange } = this;
    if (exchange === null) {
      // Without users there is nothing to prove, and ZooKeeper answers with no token.
      if (Object.keys(saslUsers).length > 0)
        this.exchange = new DigestMd5Exchange(saslUsers, this.random.bytes(NONCE_BYTES));
      reply.buffer(this.exchange?.challenge ?? null);
      return ErrorCode.Ok;
    }
    this.exchange = null;
    const proven = exchange.verify(token);
    reply.buffer(proven?.proof ?? null);
    if (proven !== null) return this.add({ scheme: 'sasl', id: proven.user });
    return requiredAuthSchemes.includes('sasl') ? ErrorCode.SessionClosedRequireAuth : ErrorCode.AuthFailed;
  }

  /** Looks at the policy again. Returns false if that has taken a credential, or its admission, from the connection. */
  review(): boolean {
    const { identities, admitted, credentials, policy } = this;
    this.admitted = isAdmitted(identities, this.settings, policy);
    this.credentials = policy.clearanceOf(identities).credentials;
    return (this.admitted || !admitted) && credentials.every((one) => this.credentials.includes(one));
  }

  private add(identity: Identity): ErrorCode {
    const { superIdentities } = this.settings;
    const isSuper = superIdentities.some(({ scheme, id }) => scheme === identity.scheme && id === identity.id);
    const identities = (isSuper ? this.identities.with({ scheme: 'super', id: '' }) : this.identities).with(identity);
    if (identities.encoded.length > MAX_IDENTITY_BYTES) return ErrorCode.AuthFailed;
    this.identities = identities;
    this.review();
    return ErrorCode.Ok;
  }
}
