import { digestCredential, digestIdentity, type Credential, type Identity } from '@quorate/client';
import { hkdfSync, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { readOrCreatePrivateFile } from './private-file';
import { Vault } from './vault';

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
  /** Encrypts the data keys. */
  readonly wrapper: Vault;
  /** A new platform's data key. Until a rotation, this file alone opens the history, even if the tree is lost. */
  readonly firstVault: Vault;

  private constructor(
    readonly file: string,
    private readonly secret: Buffer,
  ) {
    const password = this.derive('znode identity').toString('base64url');
    this.credential = digestCredential(DIGEST_USER, password);
    this.identity = digestIdentity(DIGEST_USER, password);
    this.fingerprint = this.derive('fingerprint').toString('hex', 0, 4);
    this.wrapper = new Vault([this.derive('wrapping key')]);
    this.firstVault = new Vault([this.derive('data key')]);
  }

  /** For a server's `knownIdentities`. */
  get identities(): Identity[] {
    return [this.identity];
  }

  /** Generates the file if there is none. */
  static load(file: string): Promise<PlatformKey> {
    return PlatformKey.from(
      file,
      readOrCreatePrivateFile(file, () => randomBytes(KEY_BYTES).toString('base64')),
    );
  }

  static read(file: string): Promise<PlatformKey> {
    return PlatformKey.from(file, readFile(file, 'utf8'));
  }

  private static async from(file: string, reading: Promise<string>): Promise<PlatformKey> {
    const content = await reading.catch((error: Error) => {
      throw new Error(`Cannot use the platform key ${file} (${error.message}). Fix its permissions or --key-file.`);
    });
    const text = content.trim();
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
