import { backUp, checkOutput, saveImage } from '@quorate/quorum-server';
import { DEFAULTS } from '../flags';
import { print, reporting } from '../outcome';
import { counted } from '../terminal';
import { type ConnectionFlags, openSession, using } from '../znodes/session';
import { findPlace } from './place';
import { contentsOf, summarize } from './summary';

export interface BackupFlags extends Omit<ConnectionFlags, 'connect'> {
  connect?: string;
  dataDir: string;
  myId?: number;
}

export function runBackup(file: string, member: string | undefined, flags: BackupFlags): Promise<void> {
  return reporting(flags, async () => {
    const place = await findPlace(member ?? flags.dataDir, flags.myId);
    const connect = flags.connect ?? place.clientAddress ?? `${DEFAULTS.host}:${DEFAULTS.port}`;
    await checkOutput(file);
    // Reading a large tree can outlast a session, so none stays open meanwhile.
    const commit = (mark: string): Promise<void> =>
      using(openSession({ ...flags, connect }), (client) => client.sync(mark));
    const image = await backUp({ dataDir: place.dataDir, sync: commit });
    const bytes = await saveImage(image, file);
    const summary = summarize(image);
    print(flags, { ...summary, file, bytes }, [
      `Wrote ${file} (${counted(bytes, 'byte')}): ${contentsOf(summary)}.`,
      ...(place.hasPlatform
        ? ['It holds neither platform.key nor the audit log. A restore needs that key: keep a copy.']
        : []),
    ]);
  });
}
