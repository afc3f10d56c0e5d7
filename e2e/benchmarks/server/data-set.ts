import { randomBytes } from 'node:crypto';
import { connect, digestCredential, digestIdentity, ensurePath, OPEN_ACL, Permission } from '@quorate/client';
import { range } from '../harness/timing';
import type { Cluster } from './cluster';
import { digestAuth, getData, setData, type Step } from './requests';

const FOLDER_SIZE = 1000;
const [USER, PASSWORD] = ['bench', 'secret'];
/** A prime, so that steps of this size visit every znode, in an order that no cache foresees. */
const STRIDE = 7919;

export const logIn = digestAuth(`${USER}:${PASSWORD}`);

/** Znodes of one size, in folders of a thousand. */
export class DataSet {
  readonly value: Buffer;

  constructor(
    readonly root: string,
    readonly nodes = 1000,
    valueBytes = 100,
    /** Only a session that has sent {@link logIn} may touch them. */
    readonly guarded = false,
  ) {
    this.value = randomBytes(valueBytes);
  }

  folderOf(index: number): string {
    return `${this.root}/${Math.floor(index / FOLDER_SIZE)}`;
  }

  nameOf(index: number): string {
    return `instance-${index}`;
  }

  pathOf(index: number): string {
    return `${this.folderOf(index)}/${this.nameOf(index)}`;
  }

  /** A session's requests, of which every `writeEvery`th is a write; 0 for none. Sessions start at different znodes. */
  mix(session: number, length: number, writeEvery: number): Step[] {
    return range(length).map((at) => {
      const path = this.pathOf(((session * (length + 1) + at) * STRIDE) % this.nodes);
      return (at + session) % writeEvery === 0 ? setData(path, this.value) : getData(path, this.value.length);
    });
  }

  /** One create for each znode, as applications make them. */
  async fill({ ensemble }: Cluster, onProgress?: (made: number) => void): Promise<void> {
    const auth = [digestCredential(USER, PASSWORD)];
    const client = await connect(ensemble.connectString, { auth, sessionTimeoutMs: 40_000 });
    const acl = this.guarded ? [{ perms: Permission.All, ...digestIdentity(USER, PASSWORD) }] : OPEN_ACL;
    try {
      await ensurePath(client, this.root);
      let previous: Promise<unknown> = Promise.resolve();
      for (let first = 0; first < this.nodes; first += FOLDER_SIZE) {
        const count = Math.min(FOLDER_SIZE, this.nodes - first);
        const folder = Promise.all([
          client.create(this.folderOf(first)),
          ...range(count).map((at) => client.create(this.pathOf(first + at), this.value, { acl })),
        ]);
        // A failure surfaces when this folder is awaited, after the one before it.
        folder.catch(() => undefined);
        await previous;
        previous = folder;
        onProgress?.(first + count);
      }
      await previous;
    } finally {
      await client.close();
    }
  }
}
