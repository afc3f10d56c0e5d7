import { digestCredential, digestIdentity, type Credential, type Identity } from '@quorate/client';
import { hkdfSync, randomBytes } from 'node:crypto';
import { readOrCreatePrivateFile } from './private-file';

const KEY_BYTES = 32;
const DIGEST_USER = 'quorate';

/** The one secret that all copies of the API share. Each use derives its own value, so none gives another away. */
export class PlatformKey {
  /** With this the platform authenticates to the ensemble. */
  readonly credential: Credential;
  /** That identity, as an ACL names it. */
  readonly identity: Identity;
  /** Tells this platform from others. Not a secret. */
  readonly fingerprint: string;

  private constructor(
    readonly file: string,
    private readonly secret: Buffer,
  ) {
    const password = this.derive('znode identity').toString('base64url');
    this.credential = digestCredential(DIGEST_USER, password);
    this.identity = digestIdentity(DIGEST_USER, password);
    this.fingerprint = this.derive('fingerprint').toString('hex', 0, 4);
  }

  static async load(file: string): Promise<PlatformKey> {
    const text = await readOrCreatePrivateFile(file, () => randomBytes(KEY_BYTES).toString('base64')).catch(
      (error: Error) => {
        throw new Error(`Cannot use the platform key ${file} (${error.message}). Fix its permissions or --key-file.`);
      },
    );
    const secret = Buffer.from(text, 'base64');
    if (secret.length !== KEY_BYTES || secret.toString('base64') !== text) {
      throw new Error(
        `${file} is not a platform key, which is ${KEY_BYTES} bytes in base64. Restore it from a backup; ` +
          'for a new platform, delete it and one is generated.',
      );
    }
    return new PlatformKey(file, secret);
  }

  private derive(purpose: string): Buffer {
    return Buffer.from(hkdfSync('sha256', this.secret, '', `quorate ${purpose}`, KEY_BYTES));
  }
}
