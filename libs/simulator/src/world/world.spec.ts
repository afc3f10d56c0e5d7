import { World } from './world';

const SEEDS = Array.from({ length: 40 }, (_, index) => index + 1);

/** Runs a script in a world of two machines, and returns what it returns. */
async function inWorld(seed, script) {
  const world = new World(seed);
  let result;
  await world.scheduler.run(async () => {
    result = await script({ world, a: world.addMachine('a'), b: world.addMachine('b') });
  });
  return result;
}

/** What a restarted process finds in /d/file, in each of many worlds. */
async function survivors(prepare, crash = (machine) => machine.cutPower()) {
  const found = new Set();
  for (const seed of SEEDS) {
    await inWorld(seed, async ({ a }) => {
      const { disk } = a.start().host;
      await disk.makeDirectory('/d');
      await prepare(disk, await disk.create('/d/file'));
      crash(a);
      const file = await a
        .start()
        .host.disk.open('/d/file')
        .catch(() => null);
      found.add(file && (await file.read(0, 100)).toString());
    });
  }
  return found;
}

describe('the disk', () => {
  it('keeps synced bytes through a power cut, and keeps, drops or tears the rest', async () => {
    const found = await survivors(async (disk, file) => {
      await disk.syncDirectory('/d');
      await file.writeSynced(0, Buffer.from('safe'));
      await file.write(4, Buffer.from('doubtful'));
    });
    expect([...found].filter((text) => !text.startsWith('safe'))).toEqual([]);
    expect([...found]).toEqual(expect.arrayContaining(['safe', 'safedoubtful']));
    expect(found.size).toBeGreaterThan(2);
  });

  it('may lose a synced file whose name is not synced', async () => {
    expect(await survivors((_, file) => file.writeSynced(0, Buffer.from('x')))).toEqual(new Set([null, 'x']));
  });

  it('keeps unsynced bytes through a kill', async () => {
    const kill = (machine) => machine.kill();
    expect(await survivors((_, file) => file.write(0, Buffer.from('x')), kill)).toEqual(new Set(['x']));
  });
});

describe('the network', () => {
  async function connect(a, b) {
    const heard = { chunks: [], closes: 0 };
    const onClose = () => heard.closes++;
    const onData = (chunk) => heard.chunks.push(chunk.toString());
    await b.start().network.listen({ host: '', port: 1 }, () => ({ onData, onClose }));
    return { heard, socket: a.start().network.connect({ host: 'b', port: 1 }, { onData() {}, onClose() {} }) };
  }

  it('holds a stream through a partition, then delivers it in order and in fragments', () =>
    inWorld(1, async ({ world, a, b }) => {
      world.network.fragmentation = 1;
      const { heard, socket } = await connect(a, b);
      const cure = world.block([a], [b]);
      for (const word of ['one ', 'two']) socket.write(Buffer.from(word.repeat(100)));
      await world.scheduler.sleep(1000);
      expect(heard.chunks).toEqual([]);
      cure();
      await world.scheduler.sleep(1000);
      expect(heard.chunks.join('')).toBe('one '.repeat(100) + 'two'.repeat(100));
      expect(heard.chunks.length).toBeGreaterThan(2);
    }));

  it.each([
    ['kill', 1],
    ['cutPower', 0],
  ])('after %s, tells the peer %d times', (end, closes) =>
    inWorld(1, async ({ world, a, b }) => {
      const { heard } = await connect(a, b);
      await world.scheduler.sleep(100);
      a[end]();
      await world.scheduler.sleep(1000);
      expect(heard.closes).toBe(closes);
    }),
  );
});

it('holds the timers of a paused process until it wakes', () =>
  inWorld(1, async ({ world, a }) => {
    const process = a.start();
    const firedAtMs = [];
    process.after(10, () => firedAtMs.push(world.scheduler.nowMs));
    process.pause();
    await world.scheduler.sleep(500);
    process.resume();
    await world.scheduler.sleep(500);
    expect(firedAtMs).toEqual([500]);
  }));
