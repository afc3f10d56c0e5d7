import type { Client } from '../client';
import { ensurePath } from '../trees';
import type { Watcher } from '../watches';
import { lookOrWait, nullIfMissing, persist, unlessAborted, type WaitOptions } from './patience';

/** Holds everyone back for as long as its znode exists, like Curator's DistributedBarrier. */
export class Barrier {
  constructor(
    private readonly client: Client,
    private readonly path: string,
  ) {}

  /** It stays up when this client's session ends. */
  raise(): Promise<void> {
    return ensurePath(this.client, this.path);
  }

  async lower(): Promise<void> {
    await this.client.delete(this.path).catch(nullIfMissing);
  }

  /** Resolves once the barrier is down, also if it was raised again at once. */
  wait({ signal }: WaitOptions = {}): Promise<void> {
    const { client, path } = this;
    let raisedAt: number | undefined;
    const isDown = async (watch: Watcher): Promise<boolean> => {
      // Without the sync, a server that lags could show the time before the barrier was raised.
      const [, node] = await Promise.all([client.sync(), client.getData(path, { watch }).catch(nullIfMissing)]);
      return node === null || node.stat.czxid !== (raisedAt ??= node.stat.czxid);
    };
    const untilDown = async (): Promise<void> => {
      while (!(await persist(client, () => lookOrWait(client, isDown, signal), signal)));
    };
    return unlessAborted(untilDown(), signal);
  }
}
