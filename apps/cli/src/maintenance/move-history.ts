import { moveHistory } from '@quorate/api';
import { ExitCode, Failure, print, reporting } from '../outcome';
import { findPlatformFiles } from '../platform-files';
import { table } from '../terminal';
import { lockMember, type PlatformFlags, requireOwner } from './platform';

export interface MoveFlags extends PlatformFlags {
  database: string;
}

export function move(flags: MoveFlags): Promise<void> {
  return reporting(flags, async () => {
    const files = await findPlatformFiles(flags);
    const { dataDir } = files;
    requireOwner(dataDir);
    // Held to the end, so that no supervisor starts the platform on SQLite meanwhile.
    const unlock = await lockMember(files);
    if (unlock === null) {
      throw new Failure(ExitCode.Conflict, 'Running', `A platform is running on ${dataDir}. Stop it first.`);
    }
    const rows = await moveHistory({ dataDir, database: flags.database }).finally(unlock);
    print(flags, { rows }, [
      ...table([['TABLE', 'ROWS'], ...Object.entries(rows)]),
      '',
      'Start the platform with the same --database from now on.',
    ]);
  });
}
