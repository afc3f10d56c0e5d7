import { fourLetterWord, parseConnectString } from '@quorate/client';
import {
  checkOutput,
  type Imported,
  type ImportOptions,
  importZooKeeper,
  restore,
  saveImage,
} from '@quorate/quorum-server';
import { Presets, SingleBar } from 'cli-progress';
import { note, print, reporting } from '../outcome';
import { counted } from '../terminal';
import { dataDirOf, findPlace, type Place } from './place';
import { installedLines, type InstallFlags } from './restore';
import { contentsOf, summarize } from './summary';

export interface ImportFlags extends InstallFlags {
  output?: string;
  dataLogDir?: string;
  snapshotOnly?: boolean;
  ignoreDigest?: boolean;
}

const DIGEST_VERDICTS = {
  matches: "The tree matches ZooKeeper's digest of it.",
  differs: "The tree differs from ZooKeeper's digest of it.",
  'not recorded': 'The logs give no digest to compare the tree with.',
};

async function refuseWhileRunning({ clientAddress }: Place): Promise<void> {
  if (clientAddress === undefined) return;
  const [address] = parseConnectString(clientAddress).addresses;
  if ((await fourLetterWord(address, 'srvr', { timeoutMs: 2000 }).catch(() => null)) === null) return;
  throw new Error(`A server is still running at ${clientAddress}, and its later writes would be lost. Stop it first.`);
}

/** The bar shows only on a terminal. */
async function importWithProgress(options: ImportOptions): Promise<Imported> {
  const format = 'Reading {bar} {percentage}%  {duration_formatted}';
  const bar = new SingleBar({ format, clearOnComplete: true, linewrap: true }, Presets.shades_classic);
  bar.start(1, 0);
  return importZooKeeper({ ...options, onProgress: (done, total) => bar.update(done / total) }).finally(() =>
    bar.stop(),
  );
}

function describe({ snapshot, records, digest, tree }: Imported): string[] {
  const { size } = tree.sessions;
  return [
    `Applied ${counted(records, 'log record')} to ${snapshot ?? 'the empty tree'}. ${DIGEST_VERDICTS[digest]}`,
    `Sessions that keep ZooKeeper's guessable passwords until they end: ${size}.`,
  ];
}

export function runImport(member: string, flags: ImportFlags): Promise<void> {
  return reporting(flags, async () => {
    const { output, dryRun, snapshotOnly, ignoreDigest, replace, epoch } = flags;
    const found = await findPlace(member);
    const place = {
      ...found,
      dataLogDir: flags.dataLogDir === undefined ? found.dataLogDir : dataDirOf(flags.dataLogDir),
    };
    if (output === undefined && !dryRun && place.memberCount !== 1) {
      throw new Error(
        "Only a standalone server's zoo.cfg is imported in place. For an ensemble, add --output FILE on the member " +
          'with the highest zxid, and then run "quorate restore FILE ZOO_CFG" on every member.',
      );
    }
    if (output !== undefined) await checkOutput(output);
    if (!dryRun) await refuseWhileRunning(place);

    const imported = await importWithProgress({ ...place, snapshotOnly, ignoreDigest });
    const { snapshot, records, digest, warnings } = imported;
    const summary = summarize(imported);
    const result = { ...summary, snapshot, records, digest, warnings };
    const lines = [`Read ${contentsOf(summary)}.`, ...describe(imported)];
    if (!flags.json) warnings.forEach(note);
    if (dryRun) return print(flags, result, lines);
    if (output === undefined) {
      const restored = await restore(imported, { ...place, replace, epoch });
      return print(flags, { ...result, ...restored }, [...lines, ...installedLines(place, restored)]);
    }
    const bytes = await saveImage(imported, output);
    const next = `Wrote ${output}. Copy it to every member, and run on each: quorate restore ${output} ZOO_CFG`;
    print(flags, { ...result, file: output, bytes }, [...lines, next]);
  });
}
