import { childPath } from '@quorate/client';
import type { EnsembleLink } from './ensemble-link';
import { ignoring, readJson, type Versioned } from './private-nodes';

/**
 * The JSON znodes of one private folder. What has been read is kept until a watch says otherwise, so that a request
 * costs no round trip, and whoever is logged in can see an outage and read the audit log during it.
 */
export class RecordCache<Value> {
  private readonly known = new Map<string, Versioned<Value>>();

  constructor(
    private readonly link: EnsembleLink,
    private readonly folder: string,
  ) {}

  async open(): Promise<void> {
    await this.link.run(() =>
      this.link.client.watch(
        this.folder,
        ({ type, path }) => (type === 'resync' ? this.known.clear() : this.known.delete(path)),
        { recursive: true },
      ),
    );
  }

  async find(name: string): Promise<Versioned<Value> | undefined> {
    return this.known.get(childPath(this.folder, name)) ?? this.read(name);
  }

  /** With every change that was acknowledged before now. */
  read(name: string): Promise<Versioned<Value> | undefined> {
    const { client } = this.link;
    const path = childPath(this.folder, name);
    return this.link.run(async () => {
      await client.sync();
      // Stored in the reply's own callback: a later step could come after the event that outdates it.
      return client.getData(path).then(({ data, stat }) => {
        const record = { value: JSON.parse(data.toString()) as Value, version: stat.version };
        this.known.set(path, record);
        return record;
      }, ignoring('NoNode'));
    });
  }

  /** With every change that was acknowledged before now. */
  all(): Promise<(Versioned<Value> & { name: string; path: string })[]> {
    const { client } = this.link;
    return this.link.run(async () => {
      await client.sync();
      const found = (await client.getChildren(this.folder)).map(async (name) => {
        const path = childPath(this.folder, name);
        const record = this.known.get(path) ?? (await readJson<Value>(client, path));
        return record ? [{ ...record, name, path }] : [];
      });
      return (await Promise.all(found)).flat();
    });
  }
}
