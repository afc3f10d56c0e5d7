import 'reflect-metadata';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TimelineQuery } from '@quorate/contract';
import { Database } from '../database/database';
import type { InstanceRow } from '../services/instance-row';
import { TimelineRepository } from './timeline.repository';
import { type Recorded, transitions } from './transitions';

let dataDir: string;
let database: Database;
let repository: TimelineRepository;

beforeEach(async () => {
  dataDir = mkdtempSync(join(tmpdir(), 'quorate-timeline-'));
  database = await Database.open({ dataDir });
  repository = new TimelineRepository(database, 'tree');
});

afterEach(async () => {
  await database.close();
  rmSync(dataDir, { recursive: true });
});

function step(
  before: Recorded | undefined,
  now: number,
  id: string,
  sessionId: string,
  suspicion: string | null = null,
) {
  const instance = {
    service: 's',
    id,
    path: id,
    sessionId,
    address: null,
    reason: null,
    cause: suspicion,
    status: suspicion ? 'suspect' : 'up',
  };
  const row = { instance, suspicion, stat: { czxid: Number(sessionId), ctime: 1 } } as InstanceRow;
  return transitions(before, row, false, { now, witnessed: true, endOf: () => 'clean-exit' });
}

const listed = async () => (await repository.list(TimelineQuery.parse({ order: 'asc' }))).items;

async function states(): Promise<Recorded[]> {
  const all = [];
  for await (const part of repository.states()) all.push(...part);
  return all;
}

it('gives an event that two leaders record one row, and tells of an id taken over after a crash', async () => {
  for (const now of [1000, 1005]) {
    const joined = step(undefined, now, 'a', '0x1');
    const crashed = step(joined.state, now + 10, 'a', '0x1', 'socket-lost');
    const replaced = step(crashed.state, now + 20, 'a', '0x2');
    await repository.append([joined, crashed, replaced].flatMap(({ events }) => events));
  }
  expect((await listed()).map(({ kind, cause }) => `${kind} ${cause}`)).toEqual([
    'joined registered',
    'changed socket-lost',
    'left socket-lost',
    'joined registered',
  ]);
  expect(await states()).toMatchObject([{ id: 'a', sessionId: '0x2', status: 'up' }]);
});

it('prunes by age and by number, and still knows the instances whose events are gone', async () => {
  await repository.append([1, 2, 3, 4, 5].flatMap((time) => step(undefined, time, `i${time}`, '0x1').events));
  const keptBy = async (before: number, maxRows: number) => {
    while (await repository.prune(before, maxRows));
    return (await listed()).map(({ instanceId }) => instanceId).join();
  };
  expect(await keptBy(2, 5)).toBe('i2,i3,i4,i5');
  expect(await keptBy(0, 2)).toBe('i4,i5');
  expect(await keptBy(6, 5)).toBe('');
  expect(await states()).toHaveLength(5);
});
