import { loadImage, restore, type Restored } from '@quorate/quorum-server';
import { type OutputFlags, print, reporting } from '../outcome';
import { findPlace, type Place, platformPlace } from './place';
import { contentsOf, summarize } from './summary';

export interface InstallFlags extends OutputFlags {
  replace?: boolean;
  epoch?: number;
  dryRun?: boolean;
}

export interface RestoreFlags extends InstallFlags {
  dataDir: string;
  myId?: number;
}

export function installedLines(place: Place, { epoch, clusterId, movedTo }: Restored): string[] {
  return [
    ...(movedTo === null ? [] : [`Moved the former data to ${movedTo}.`]),
    `Installed in ${place.dataDir}, with the cluster id ${clusterId}, to start after epoch ${epoch}.`,
    place.memberCount === 1
      ? `Start it with: ${place.start}`
      : `Restore the same file on every member, and then start each with: ${place.start}`,
  ];
}

export function runRestore(file: string, member: string | undefined, flags: RestoreFlags): Promise<void> {
  return reporting(flags, async () => {
    const place = member === undefined ? platformPlace(flags.dataDir) : await findPlace(member, flags.myId);
    const image = await loadImage(file);
    const summary = summarize(image);
    const checked = `${file} is sound. It was made at ${summary.createdAt}, and holds ${contentsOf(summary)}.`;
    if (flags.dryRun) return print(flags, summary, [checked]);
    const restored = await restore(image, { ...place, replace: flags.replace, epoch: flags.epoch });
    print(flags, { ...summary, ...restored }, [checked, ...installedLines(place, restored)]);
  });
}
