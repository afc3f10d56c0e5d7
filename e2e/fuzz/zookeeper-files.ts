import { gzipSync } from 'node:zlib';
import { DecodeError, Op, OPEN_ACL, writeAcl, Writer } from '@quorate/protocol';
import { ZooKeeperReplay } from '@quorate/tree';
import adler from 'adler-32';
import { ChunkedInput } from '../../libs/storage/src/zookeeper/chunked-input';
import { decompress } from '../../libs/storage/src/zookeeper/decompress';
import { readRecords } from '../../libs/storage/src/zookeeper/log-reader';
import { SnapshotReader } from '../../libs/storage/src/zookeeper/snapshot-reader';
import { type Dice, inPieces, mutate, mutateOneOf } from './mutate';
import type { Round } from './round';
import { encode, exercise, type Fields } from './samples';

const SESSION = 0x100000001n;
const header = (out: Writer, magic: string) => out.raw(Buffer.from(magic)).int(2).long(0);

const SNAPSHOT = encode((out) => {
  writeAcl(header(out, 'ZKSN').int(1).bigint(SESSION).int(9000).int(1).long(1), OPEN_ACL);
  const nodes = {
    '': 0n,
    '/zookeeper': 0n,
    '/a': 0n,
    '/a/e': SESSION,
    '/a/b': -(1n << 63n),
    '/t': 1000n - (1n << 56n),
  };
  for (const [path, owner] of Object.entries(nodes)) {
    out.string(path).string('v').long(1).long(1).long(2).long(3).long(4).int(1).int(1).int(0).bigint(owner).long(2);
  }
  out.string('/');
});

const create = (path: string) => (out: Writer) => writeAcl(out.string(path).string('v'), OPEN_ACL);
const CHANGES: [number, Fields][] = [
  [Op.Create, (out) => create('/a/b/c')(out).bool(false).int(2)],
  [Op.Create2, (out) => create('/a/e')(out).bool(true).int(3)],
  [Op.CreateContainer, (out) => create('/a/b')(out).int(4)],
  [Op.CreateTtl, (out) => create('/t')(out).int(5).long(1000)],
  [Op.Create, (out) => create('/a')(out).bool(false).int(6)],
  [Op.SetData, (out) => out.string('/a').string('new').int(2)],
  [Op.SetAcl, (out) => writeAcl(out.string('/a'), OPEN_ACL).int(1)],
  [Op.Delete, (out) => out.string('/a/b')],
  [Op.Check, (out) => out.string('/a').int(2)],
];
const OTHERS: [number, Fields][] = [
  [Op.Multi, (out) => out.list(CHANGES.slice(4), (_, [op, fields]) => out.int(op).buffer(encode(fields)))],
  [-10, (out) => out.int(9000)],
  [Op.CloseSession, (out) => out.int(1).string('/a/e')],
  [Op.Error, (out) => out.int(-101)],
];
const RECORDS = [...CHANGES, ...OTHERS].map(([type, fields]) =>
  encode((out) => (fields(out.bigint(SESSION).int(1).long(3).long(4).int(type)), out.int(2).long(99))),
);

const sealed = (bytes: Buffer) =>
  encode((out) =>
    out
      .raw(bytes)
      .long(adler.buf(bytes) >>> 0)
      .string('/'),
  );
const logOf = (record: Buffer) =>
  encode((out) =>
    header(out, 'ZKLG')
      .long(adler.buf(record) >>> 0)
      .buffer(record)
      .byte(0x42)
      .raw(Buffer.alloc(40)),
  );

/** One Snappy block that is a single literal. */
function snappy(bytes: Buffer): Buffer {
  const { length } = bytes;
  const block = Buffer.concat([Buffer.of(length | 0x80, length >> 7, 61 << 2, length - 1, (length - 1) >> 8), bytes]);
  return encode((out) => out.raw(Buffer.from('\x82SNAPPY\0', 'latin1')).int(1).int(1).buffer(block));
}

const WHOLE = sealed(SNAPSHOT);
const FILES = { snapshot: WHOLE, 'snapshot.gz': gzipSync(WHOLE), 'snapshot.snappy': snappy(WHOLE) };

async function* streamOf(bytes: Buffer, dice: Dice) {
  yield* inPieces(bytes, dice);
}

async function load(replay: ZooKeeperReplay, name: string, bytes: Buffer, dice: Dice): Promise<void> {
  const reader = new SnapshotReader(decompress(name, streamOf(bytes, dice)), replay);
  await reader.read().finally(() => reader.input.close());
}

function finish(replay: ZooKeeperReplay, round: Round): void {
  let tree;
  round.tolerate([DecodeError], () => (replay.digest(), (tree = replay.finish(9).tree)));
  if (tree !== undefined) exercise(tree);
}

async function importSnapshot(dice: Dice, round: Round): Promise<void> {
  const replay = new ZooKeeperReplay(1);
  const name = dice.chance(0.98) ? 'snapshot' : dice.pick(['snapshot.gz', 'snapshot.snappy']);
  const bytes = name === 'snapshot' && dice.chance(0.9) ? sealed(mutate(SNAPSHOT, dice)) : mutate(FILES[name], dice);
  if (await round.attempt([DecodeError], () => load(replay, name, round.input(bytes), dice))) finish(replay, round);
}

async function importLogs(dice: Dice, round: Round): Promise<void> {
  const replay = new ZooKeeperReplay(1);
  await load(replay, 'snapshot', WHOLE, dice);
  for (let count = 0; count < 30 && round.goesOn; count++) {
    const bytes = dice.chance(0.9) ? logOf(mutateOneOf(RECORDS, dice)) : mutate(logOf(dice.pick(RECORDS)), dice);
    const input = new ChunkedInput(streamOf(round.input(bytes), dice));
    await round.attempt([DecodeError], () => readRecords(input, (_, record) => replay.apply(record)));
  }
  finish(replay, round);
}

export async function fuzzImporter(dice: Dice, round: Round): Promise<void> {
  for (const [name, bytes] of Object.entries(FILES)) await load(new ZooKeeperReplay(1), name, bytes, dice);
  while (round.goesOn) await (dice.chance(0.92) ? importSnapshot(dice, round) : importLogs(dice, round));
}
