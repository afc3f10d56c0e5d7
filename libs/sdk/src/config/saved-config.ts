import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import type { ClientHost } from '@quorate/client';
import { type DiskStore, SAVE_INTERVAL_MS } from '../disk-store';
import { contextPath } from '../layout/contexts';
import type { ConfigLayer } from '../layout/layers';
import type { Login } from '../login';

type SavedLayer = Pick<ConfigLayer, 'context' | 'revision'> & { values: [string, string][]; secretKeys: string[] };
type Sealed = Record<'nonce' | 'tag' | 'data', string>;

const CIPHER = 'aes-256-gcm';

/**
 * An app's last good config on disk. What a process has read with a credential is encrypted with a key made from that
 * credential, so the file gives secrets to nobody who could not have read them from the ensemble.
 */
export class SavedConfig {
  private readonly name: string;
  private hasSaved = false;

  constructor(
    private readonly store: DiskStore,
    private readonly clock: ClientHost['clock'],
    context: string,
    private readonly login: Login,
  ) {
    this.name = contextPath(context) + (this.isSealed ? `/sealed/${login.app ?? ''}` : '');
  }

  /** After the first time it waits, so that the disk takes no time from a release. */
  save(layers: readonly ConfigLayer[]): void {
    const content = (): unknown => {
      const saved = layers.map(({ context, revision, values, secretKeys }) => ({
        context,
        revision,
        values: [...values],
        secretKeys: [...secretKeys],
      }));
      return this.isSealed ? this.seal(saved) : saved;
    };
    this.store.save(this.name, content, this.clock, this.hasSaved ? SAVE_INTERVAL_MS : 0);
    this.hasSaved = true;
  }

  /** Null if there is none, or it is damaged, or it was saved with another credential. */
  async load(): Promise<ConfigLayer[] | null> {
    const content = await this.store.load(this.name);
    const saved = content !== null && this.isSealed ? this.open(content as Sealed) : (content as SavedLayer[] | null);
    return (
      saved &&
      saved.map((layer) => ({ ...layer, values: new Map(layer.values), secretKeys: new Set(layer.secretKeys) }))
    );
  }

  private get isSealed(): boolean {
    return this.login.auth.length > 0;
  }

  private get key(): Buffer {
    const hmac = createHmac('sha256', this.name);
    for (const { credential } of this.login.auth) hmac.update(credential);
    return hmac.digest();
  }

  private seal(saved: SavedLayer[]): Sealed {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.key, nonce);
    const data = Buffer.concat([cipher.update(JSON.stringify(saved)), cipher.final()]);
    return {
      nonce: nonce.toString('base64'),
      tag: cipher.getAuthTag().toString('base64'),
      data: data.toString('base64'),
    };
  }

  private open({ nonce, tag, data }: Sealed): SavedLayer[] | null {
    try {
      const decipher = createDecipheriv(CIPHER, this.key, Buffer.from(nonce, 'base64'));
      decipher.setAuthTag(Buffer.from(tag, 'base64'));
      return JSON.parse(Buffer.concat([decipher.update(data, 'base64'), decipher.final()]).toString()) as SavedLayer[];
    } catch {
      return null;
    }
  }
}
