import { createCipheriv, createDecipheriv, createHash, createHmac, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function idOf(key: Buffer): string {
  return createHash('sha256').update(key).digest('hex').slice(0, 8);
}

/**
 * Encrypts text with data keys, which the tree holds wrapped in the platform key. A rotation wraps them anew and adds
 * one, so all that was sealed before stays readable, and the old platform key opens nothing that is sealed after.
 */
export class Vault {
  private readonly byId: Map<string, Buffer>;
  private readonly digestKey: Buffer;

  /** Oldest first. */
  constructor(private readonly keys: readonly Buffer[]) {
    this.byId = new Map(keys.map((key) => [idOf(key), key]));
    this.digestKey = Buffer.from(hkdfSync('sha256', keys[0], '', 'quorate digest', 32));
  }

  static unwrap(wrapped: string, wrapper: Vault): Vault {
    return new Vault((JSON.parse(wrapper.open(wrapped)) as string[]).map((key) => Buffer.from(key, 'base64')));
  }

  wrap(wrapper: Vault): string {
    return wrapper.seal(JSON.stringify(this.keys.map((key) => key.toString('base64'))));
  }

  withNewKey(): Vault {
    return new Vault([...this.keys, randomBytes(32)]);
  }

  /** Gives ASCII, and another result each time. */
  seal(text: string): string {
    const [id, key] = [...this.byId][this.byId.size - 1];
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key, nonce);
    const body = Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]);
    return `${id}.${body.toString('base64url')}`;
  }

  /** Throws if it was changed, or sealed by another platform. */
  open(sealed: string): string {
    const [id, text = ''] = sealed.split('.');
    const key = this.byId.get(id);
    if (!key) throw new Error('This text was encrypted with a key that this platform does not have.');
    const body = Buffer.from(text, 'base64url');
    const decipher = createDecipheriv(CIPHER, key, body.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(body.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(body.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  }

  /** The same for the same text, also after a rotation, and of no use for guessing it. */
  digest(text: string): string {
    return createHmac('sha256', this.digestKey).update(text).digest('base64url');
  }
}
