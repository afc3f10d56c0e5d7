import { cpSync, mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@quorate/client';
import { dumpTree } from '../../support/dump';
import { startZooKeeper } from '../../support/zookeeper';
import { OWNER, plant, runLoad, untilReaped } from './workload';

/** The files of a real ZooKeeper, with its logs in a directory of their own. */
export class Source {
  readonly dataDir: string;
  readonly dataLogDir: string;
  /** What ZooKeeper itself answered, just before it was killed. */
  dump: string[] = [];

  constructor(readonly root: string) {
    this.dataDir = join(root, 'data');
    this.dataLogDir = join(root, 'logs');
  }

  static async write(parent: string, fillers: number, steps: number, settings: Record<string, string | number>) {
    const source = new Source(mkdtempSync(join(parent, 'source-')));
    const { dataDir, dataLogDir } = source;
    const zooKeeper = await startZooKeeper({ dataDir, dataLogDir, preAllocSize: 64, forceSync: 'no', ...settings });
    const client = await connect(zooKeeper.connectString, OWNER);
    try {
      await plant(client, fillers);
      await runLoad(zooKeeper.connectString, steps);
      await untilReaped(client);
      for (const data of ['last but two', 'last but one', 'last']) await client.setData('/filler', data);
      source.dump = await dumpTree(client);
    } finally {
      await zooKeeper.stop();
      await client.close();
    }
    return source;
  }

  copy(): Source {
    const copy = new Source(mkdtempSync(`${this.root}-copy-`));
    cpSync(this.root, copy.root, { recursive: true });
    return Object.assign(copy, { dump: this.dump });
  }

  get snapshots(): string[] {
    return filesIn(this.dataDir);
  }

  get logs(): string[] {
    return filesIn(this.dataLogDir);
  }
}

export function zxidIn(path: string): number {
  return parseInt(/(?:log|snapshot)\.([\da-f]+)[^/]*$/.exec(path)![1], 16);
}

function filesIn(directory: string): string[] {
  const paths = readdirSync(join(directory, 'version-2')).map((name) => join(directory, 'version-2', name));
  return paths.sort((a, b) => zxidIn(a) - zxidIn(b));
}
