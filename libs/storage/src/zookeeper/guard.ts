import { hex, Reader, Writer } from '@quorate/protocol';
import type { Directory } from '../directory';
import { DamageError, unlessMissing, UnusableDirectoryError } from '../errors';
import { type DataDirs, findZooKeeperFiles, readZooKeeperPosition } from './files';

/** Holds the last zxid of the ZooKeeper files that were beside this directory when it was installed. */
const NAME = 'imported';

export async function writeImportMark(directory: Directory, zxid: number): Promise<void> {
  const draft = await directory.draft();
  await draft.add(new Writer().long(zxid).written());
  await draft.publish(NAME);
}

async function readImportMark(directory: Directory): Promise<number | null> {
  let zxid: number | null = null;
  await unlessMissing(directory.read(NAME, (payload) => (zxid = Reader.of(payload).long())));
  return zxid;
}

/** Serving beside writes of ZooKeeper's that were never imported would look like losing them. */
export async function refuseUnimportedData(directory: Directory, dirs: DataDirs): Promise<void> {
  const files = await findZooKeeperFiles(directory.disk, dirs);
  if (files.directories.length === 0) return;
  const where = files.directories.join(' and ');
  const refuse = (problem: string, command: string): never => {
    throw new UnusableDirectoryError(
      `${problem}. Stop ZooKeeper and run "${command}". To go on without that data, move ${where} away.`,
    );
  };
  try {
    const imported = await readImportMark(directory);
    if (imported === null) {
      refuse(`Apache ZooKeeper's data in ${where} has not been imported`, 'quorate import-zookeeper ZOO_CFG');
    }
    const { zxid } = await readZooKeeperPosition(files);
    if (imported !== null && zxid > imported) {
      const problem = `Apache ZooKeeper has run since its data was imported, from zxid ${hex(imported)} to ${hex(zxid)}`;
      refuse(problem, 'quorate import-zookeeper ZOO_CFG --replace');
    }
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    throw new UnusableDirectoryError(
      `${error.message}, so ZooKeeper may have run since the import. If it has not, move ${where} away.`,
    );
  }
}
