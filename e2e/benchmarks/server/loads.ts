import { CreateMode } from '@quorate/protocol';
import { counted, range } from '../harness/timing';
import { DataSet } from './data-set';
import { create, getChildren, multi, remove, type Step } from './requests';

export interface Load {
  name: string;
  data: DataSet;
  sessions: number;
  inFlight: number;
  /** What one session sends, over and over. */
  steps(session: number): Step[];
  /** The figure is this percentile of the latency. Without it, it is the throughput. */
  percentile?: number;
  /** The least ratio to ZooKeeper, by the number of members. */
  targets?: Targets;
}
export type Targets = Record<1 | 3, number>;

const READS: Targets = { 1: 10, 3: 12 };
const WRITES: Targets = { 1: 4, 3: 5 };
const NO_SLOWER: Targets = { 1: 1, 3: 1 };
const PIPELINED = { sessions: 8, inFlight: 64 };

export const usual = new DataSet('/usual');

function mix(name: string, data: DataSet, writeEvery: number, targets: Targets, rest: Partial<Load> = {}): Load {
  const { sessions, inFlight } = { ...PIPELINED, ...rest };
  const length = Math.ceil(Math.max(inFlight, data.nodes / sessions) / 10) * 10;
  const steps = (session: number): Step[] => data.mix(session, length, writeEvery);
  return { name, data, sessions, inFlight, targets, steps, ...rest };
}

export const warmUp = mix('Half reads, half writes', usual, 2, NO_SLOWER);

export const MAIN_LOADS: Load[] = [
  mix('Reads, pipelined', usual, 0, READS),
  mix('Writes, pipelined', usual, 1, WRITES),
  mix('90% reads, pipelined', usual, 10, { 1: 5, 3: 7 }),
  {
    name: 'Register and deregister',
    data: usual,
    ...PIPELINED,
    targets: WRITES,
    steps: (session) =>
      range(256).flatMap((at) => {
        const path = `${usual.root}/instance-${session}-${at}`;
        return [create(path, usual.value, CreateMode.Ephemeral), remove(path)];
      }),
  },
  {
    name: 'List 1,000 instances',
    data: usual,
    sessions: 8,
    inFlight: 4,
    targets: { 1: 10, 3: 8 },
    steps: () => Array(64).fill(getChildren(usual.folderOf(0), range(usual.nodes).map(usual.nameOf))),
  },
  mix('500 clients in lockstep', usual, 10, { 1: 1.15, 3: 2.5 }, { sessions: 500, inFlight: 1 }),
  mix('One write at a time, median', usual, 1, { 1: 1.1, 3: 1 }, { sessions: 1, inFlight: 1, percentile: 0.5 }),
  mix('32 writers, 99th percentile', usual, 1, { 1: 1, 3: 1.5 }, { sessions: 32, inFlight: 1, percentile: 0.99 }),
];

const both = (shape: string, data: DataSet): Load[] => [
  mix(`Reads, ${shape}`, data, 0, READS),
  mix(`Writes, ${shape}`, data, 1, WRITES),
];

/** Fewer in flight, so that they fit ZooKeeper's heap. */
const bothLarge = (shape: string, data: DataSet): Load[] => [
  mix(`Reads, ${shape}`, data, 0, NO_SLOWER, { inFlight: 4 }),
  mix(`Writes, ${shape}`, data, 1, NO_SLOWER, { inFlight: 4 }),
];

/** Those that leave a large tree behind come last. */
export function otherShapes(manyNodes: number): Load[] {
  return [
    ...both('10 B values', new DataSet('/tiny', 1000, 10)),
    ...both('1 KB values', new DataSet('/kilobyte', 1000, 1000)),
    ...both('long non-ASCII paths', new DataSet(`/службы/注文サービス/${'région-été/'.repeat(12)}实例`)),
    ...both('digest ACLs', new DataSet('/guarded', 1000, 100, true)),
    {
      name: 'Multis of 10 writes',
      data: usual,
      sessions: 8,
      inFlight: 16,
      targets: WRITES,
      steps: (session) => range(100).map((at) => multi(usual.mix(session * 100 + at, 10, 1))),
    },
    ...bothLarge('20 KB values', new DataSet('/large', 100, 20_000)),
    ...bothLarge('500 KB values', new DataSet('/huge', 100, 500_000)),
    ...both(`${counted(manyNodes)} znodes`, new DataSet('/many', manyNodes)),
    {
      name: 'Sequential creates',
      data: usual,
      ...PIPELINED,
      targets: WRITES,
      steps: () => Array(256).fill(create(`${usual.root}/item-`, usual.value, CreateMode.PersistentSequential, true)),
    },
  ];
}
