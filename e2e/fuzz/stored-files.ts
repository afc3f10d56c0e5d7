import { DecodeError, Reader, Writer } from '@quorate/protocol';
import { DamageError, UnusableDirectoryError } from '@quorate/storage';
import { SnapshotDecoder } from '@quorate/tree';
import { resolveSettings } from '../../libs/quorum-server/src/config/options';
import { ReplicatedState } from '../../libs/quorum-server/src/replicated-state';
import { beginBlock, encodeFileHeader, finishBlock } from '../../libs/storage/src/blocks';
import { Directory } from '../../libs/storage/src/directory';
import { replayBlock, writeTruncate } from '../../libs/storage/src/log-records';
import { recover } from '../../libs/storage/src/recovery';
import { populate, serve } from './client-frames';
import { MemoryHost } from './memory-host';
import { Dice, mutate, mutateOneOf } from './mutate';
import type { Round } from './round';
import { encode, exercise } from './samples';

const PATH = '/data/quorate';
const SETTINGS = resolveSettings({ dataDir: '/data' });
const END_ITEM_BYTES = 13;

function fileOf(blocks: readonly Buffer[]): Buffer {
  const out = new Writer().raw(encodeFileHeader(1));
  for (const block of blocks) out.raw(finishBlock(beginBlock(new Writer()).raw(block), 1, out.length));
  return out.take();
}

/** The blocks of each file of a server that has made the sample writes, and then a snapshot. */
async function recordFiles(): Promise<Record<string, Buffer[]>> {
  const host = new MemoryHost(new Dice(1));
  const server = await serve(host, { snapshotAfterBytes: 1 });
  await populate(host);
  host.fireTimer();
  await host.settle();
  await host.finish(server.stop());
  const files = {};
  for (const name of ['state', 'log.1', 'snapshot.2', 'log.2']) {
    const blocks: Buffer[] = (files[name] = []);
    await new Directory(host, PATH).read(name, (block) => blocks.push(block));
  }
  return files;
}

let recorded: ReturnType<typeof recordFiles> | undefined;

/** All of recovery, on a directory in which one file is changed, beneath its checksums or over them. */
async function recoverWith(name: string, dice: Dice, round: Round): Promise<void> {
  const host = new MemoryHost(dice);
  for (const [each, blocks] of Object.entries(await recorded!)) {
    const at = dice.integer(0, blocks.length - 1);
    const bytes =
      each !== name
        ? fileOf(blocks)
        : round.input(
            dice.chance(0.5) ? mutate(fileOf(blocks), dice) : fileOf(blocks.with(at, mutate(blocks[at], dice))),
          );
    if (each !== 'snapshot.2' || name !== 'log.1') host.files.set(`${PATH}/${each}`, { bytes: Buffer.from(bytes) });
  }
  const state = new ReplicatedState(SETTINGS, dice);
  await round.attempt([DamageError, UnusableDirectoryError], async () => {
    const { damage } = await recover(new Directory(host, PATH), state, () => undefined);
    if (damage !== null) throw new DamageError(damage);
  });
  exercise(state.tree);
}

/** Applies all that the block holds, as a later block would have it. */
function replay(block: Buffer, state: ReplicatedState): void {
  replayBlock(block, state);
  state.commit(state.history.lastZxid);
}

/** A new tree costs more than several inputs, so one log takes them for as long as its tree is sound. */
function replayChangedLog(blocks: readonly Buffer[], state: ReplicatedState, dice: Dice, round: Round): void {
  const firstChanged = dice.integer(0, blocks.length - 1);
  state.reset();
  for (const [at, block] of blocks.entries()) {
    const { zxid } = state.tree;
    while (at >= firstChanged && round.goesOn && state.tree.zxid === zxid && dice.chance(0.9)) {
      const valid = dice.chance(0.03) ? encode((out) => writeTruncate(out, zxid)) : block;
      const changed = round.input(mutate(valid, dice, dice.pick(blocks)));
      const accepted = round.attemptNow([DecodeError], () => replay(changed, state));
      if (!accepted && state.history.lastZxid !== zxid) return;
    }
    if (state.tree.zxid === zxid && !round.tolerate([DecodeError], () => replay(block, state))) return;
  }
  exercise(state.tree);
}

export async function fuzzLog(dice: Dice, round: Round): Promise<void> {
  const blocks = (await (recorded ??= recordFiles()))['log.1'];
  const state = new ReplicatedState(SETTINGS, dice);
  while (round.goesOn) {
    if (dice.chance(0.1)) await recoverWith(dice.pick(['state', 'log.1', 'log.2']), dice, round);
    else replayChangedLog(blocks, state, dice, round);
  }
}

/** The items of a snapshot's only chunk, without the one that ends it. */
function itemsOf(chunk: Buffer): Buffer[] {
  const from = Reader.of(chunk.subarray(0, -END_ITEM_BYTES));
  const items: Buffer[] = [];
  while (from.remaining > 0) {
    const start = from.at;
    const type = from.byte();
    from.skip({ 1: 52, 2: 4, 3: 0, 5: 4 }[type]!);
    if (type !== 5) from.skip(from.int());
    items.push(chunk.subarray(start, from.at));
  }
  return items;
}

export async function fuzzSnapshot(dice: Dice, round: Round): Promise<void> {
  const [chunk] = (await (recorded ??= recordFiles()))['snapshot.2'];
  const items = itemsOf(chunk);
  while (round.goesOn) {
    if (dice.chance(0.005)) {
      await recoverWith('snapshot.2', dice, round);
      continue;
    }
    // Nodes come after their parents here, so any first part that has the built-in ones is a snapshot too.
    const kept = items.slice(0, dice.chance(0.9) ? dice.integer(8, 11) : items.length);
    const at = dice.integer(0, kept.length - 1);
    if (dice.chance(0.05))
      kept.splice(dice.integer(0, kept.length), 0, ...kept.splice(at, 1, ...items.slice(at, at + dice.integer(0, 1))));
    else kept[at] = dice.chance(0.1) ? mutateOneOf(items, dice) : mutate(kept[at], dice, chunk);
    const decoder = new SnapshotDecoder(1);
    const accepted = round.attemptNow([DecodeError], () => {
      decoder.add(round.input(Buffer.concat(kept)));
      // It ends with the digest of whatever it holds, so that this check hides no other.
      decoder.add(encode((out) => out.byte(4).long(1).int(decoder['tree'].digest)));
      decoder.finish();
    });
    if (accepted) exercise(decoder['tree']);
  }
}
