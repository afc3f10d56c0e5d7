import { checkHistory } from '../../checks/check-history';
import { Cluster } from '../../cluster/cluster';
import { CHANGES_DISK } from '../../faults/process-faults';
import { create, getData, setData, SYNC } from '../../wire/build';
import { newSession } from '../../wire/wire-client';
import { audit } from '../../workload/audit';
import { World } from '../../world/world';

const SEEDS = [1, 2, 3];
export const TIMEOUT_MS = 6000;
/** Makes every member that has fallen behind need a snapshot. */
export const NO_HISTORY = { retainedHistoryBytes: 0 };

/** A cluster, with the moves that scripts have in common. */
class Scene extends Cluster {
  async startAll() {
    for (const member of this.members) member.start();
    return this.settled();
  }

  get epoch() {
    return this.leader.status.epoch;
  }

  /** One attempt to open or resume a session, from a new machine. */
  attempt(member, credentials = newSession(TIMEOUT_MS)) {
    return this.dial(this.addClientProcess(), member, credentials);
  }

  /** A connection with a session, which sends nothing by itself. */
  async connectSilent(member, credentials = undefined) {
    for (let attempts = 0; attempts < 100; attempts++, await this.pass(50)) {
      const client = this.attempt(member, credentials);
      if (await this.within('a handshake', client.welcomed)) return client;
    }
    throw new Error(`${member.name} gave no session`);
  }

  async connect(member, credentials = undefined) {
    const client = await this.connectSilent(member, credentials);
    return client.keepAlive(client.credentials.timeoutMs / 3);
  }

  /** Sends the requests as one pipeline in a new session, and returns their results. */
  async run(member, ...requests) {
    const client = await this.connectSilent(member);
    const replies = await this.within('replies', Promise.all(requests.map((request) => client.send(request))));
    expect(replies).not.toContain(undefined);
    client.close();
    return replies.map(({ result }) => result);
  }

  /** The node's data as of now, or undefined. */
  async read(member, path) {
    return (await this.run(member, SYNC, getData(path)))[1].data;
  }

  /** Fills the tree with `count` nodes of 32 KiB, so that a snapshot has many chunks. */
  fill(member, count) {
    return this.run(member, ...Array.from({ length: count }, (_, n) => create(`/big${n}`, 'x'.repeat(32 << 10))));
  }

  /** Writes on one connection, one write after another, until it is stopped or the connection ends. */
  async load(member, next = (n) => setData('/', `load ${n}`), pauseMs = 10) {
    const load = { client: await this.connect(member), acknowledged: 0, longestWaitMs: 0, stopped: false };
    const done = (async () => {
      for (
        let reply;
        !load.stopped && (reply = await load.client.send(next(load.acknowledged)));
        await this.pass(pauseMs)
      ) {
        load.acknowledged++;
        load.longestWaitMs = Math.max(load.longestWaitMs, reply.atMs - reply.exchange.sentAtMs);
      }
    })();
    load.stop = () => {
      load.stopped = true;
      return this.within('the last write', done);
    };
    return load;
  }

  /** Acts just after the member's `step`th change to its disk from now. The result says whether that has come. */
  atDiskStep(member, step, action) {
    const { volume } = member.machine;
    const trap = { sprung: false, disarm: () => (volume.onCall = null) };
    volume.onCall = (call) => {
      if (!CHANGES_DISK.has(call) || --step > 0) return;
      trap.disarm();
      trap.sprung = true;
      action();
    };
    return trap;
  }

  /** The sockets on which one member sends to another's port, or from it. */
  socketsBetween(from, to, port) {
    const uses = (socket) => socket.remote.port === port || socket.localPort === port;
    const joins = (socket) => socket.process.machine === from.machine && socket.peer?.process.machine === to.machine;
    return [...this.world.sockets].filter((socket) => joins(socket) && uses(socket));
  }
}

/** Flips a bit in one of the member's files. */
export function rot(member, path, position = 40) {
  member.damaged = true;
  member.machine.volume.open(path).rot(position);
}

export function lose(member, path) {
  member.damaged = true;
  member.machine.volume.remove(path);
}

export const logOf = (member) => member.logLines.join('\n');

/**
 * Plays a script once. Then it reads the whole tree from each running member, and holds all that any client saw to
 * the model, so a script need assert only what is particular to it. Returns what the script returns.
 */
export async function play(shape, seed, script) {
  const scene = new Scene(
    new World(seed, process.env.TRACE ? (line) => process.stderr.write(`${line}\n`) : undefined),
    shape,
  );
  let result;
  await scene.world.scheduler.run(async () => {
    result = await script(scene);
    await audit(
      scene,
      scene.listed.filter(({ running }) => running),
    );
  });
  checkHistory(scene);
  return result;
}

/** A test that plays a script under several seeds. */
export function scenario(shape, script) {
  return async (...row) => {
    for (const seed of SEEDS) await play(shape, seed, (scene) => script(scene, ...row));
  };
}

/** Plays a script with step 1, 2 and so on, until it returns false because that step never came. */
export async function atEveryStep(shape, script) {
  for (const seed of SEEDS) {
    let step = 1;
    while (await play(shape, 100 * seed + step, (scene) => script(scene, step))) step++;
    expect(step).toBeGreaterThan(5);
  }
}
