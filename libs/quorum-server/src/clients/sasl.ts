import { createHash, timingSafeEqual } from 'node:crypto';

const REALM = 'zk-sasl-md5';
const DIRECTIVE = /([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g;

const md5 = (...parts: (string | Buffer)[]): Buffer =>
  parts
    .reduce(
      (hash, part) => hash.update(typeof part === 'string' ? Buffer.from(part, 'latin1') : part),
      createHash('md5'),
    )
    .digest();

/** RFC 2831 hashes text that fits Latin-1 as Latin-1, and any other as UTF-8. */
function hashable(text: string): Buffer {
  return Buffer.from(text, /^[\0-\xff]*$/.test(text) ? 'latin1' : 'utf8');
}

/** One connection's DIGEST-MD5 exchange (RFC 2831). It shares nothing with any other. */
export class DigestMd5Exchange {
  readonly challenge: Buffer;
  private readonly nonce: string;

  constructor(
    private readonly users: Readonly<Record<string, string>>,
    randomBytes: Buffer,
  ) {
    this.nonce = randomBytes.toString('base64');
    this.challenge = Buffer.from(`realm="${REALM}",nonce="${this.nonce}",charset=utf-8,algorithm=md5-sess`);
  }

  /** The user that the response proves, and the server's own proof. Null if it proves nobody. */
  verify(token: Buffer): { user: string; proof: Buffer } | null {
    const fields = new Map<string, string>();
    for (const [, name, quoted, bare] of token.toString('latin1').matchAll(DIRECTIVE)) {
      fields.set(name.toLowerCase(), quoted?.replace(/\\(.)/g, '$1') ?? bare);
    }
    const field = (name: string): string => fields.get(name) ?? '';
    const user = Buffer.from(field('username'), 'latin1').toString(fields.has('charset') ? 'utf8' : 'latin1');
    const actsAsSelf = [undefined, field('username')].includes(fields.get('authzid'));
    const qop = fields.get('qop') ?? 'auth';
    if (!Object.hasOwn(this.users, user) || field('nonce') !== this.nonce || qop !== 'auth' || !actsAsSelf) return null;

    const secret = md5(hashable(user), `:${field('realm')}:`, hashable(this.users[user]));
    const authzid = fields.has('authzid') ? `:${field('authzid')}` : '';
    const key = md5(secret, `:${this.nonce}:${field('cnonce')}${authzid}`).toString('hex');
    const digest = (method: string): string => {
      const target = md5(`${method}:${field('digest-uri')}`).toString('hex');
      return md5([key, this.nonce, field('nc'), field('cnonce'), qop, target].join(':')).toString('hex');
    };
    if (!timingSafeEqual(md5(digest('AUTHENTICATE')), md5(field('response')))) return null;
    return { user, proof: Buffer.from(`rspauth=${digest('')}`) };
  }
}
