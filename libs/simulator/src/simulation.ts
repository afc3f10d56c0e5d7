import { checkHistory } from './checks/check-history';
import { show, Violation } from './checks/violation';
import { Cluster } from './cluster/cluster';
import { breakMinority } from './faults/minority';
import { Nemesis } from './faults/nemesis';
import { LONGEST_STALL_MS } from './faults/network-faults';
import { measure } from './measure';
import { drawPlan, individualize, type Plan } from './plan';
import { create, setData } from './wire/build';
import { ask, audit } from './workload/audit';
import { ClientWorker } from './workload/client-worker';
import { LockUser } from './workload/lock-user';
import { Pinger } from './workload/pinger';
import { ROOT } from './workload/requests';
import { Roamer } from './workload/roamer';
import type { Worker } from './workload/worker';
import { type Tally, World } from './world/world';

/** From the cure of the last fault until every member serves. It allows for a stalled connection and a slow fsync. */
const RECOVERY_MS = 10_000;
/** How long after its timeout a silent session may last: the lease, and an election that starts the count again. */
const EXPIRY_SLACK_MS = 3000;
const MIN_ANSWERS = 100;
const PROD_EVERY_MS = 50;

export interface Outcome {
  readonly seed: number;
  /** The broken guarantee and how it broke, or null if the run passed. */
  readonly failure: string | null;
  readonly simulatedMs: number;
  /** Equal for two runs only if every event came at the same time in both. */
  readonly fingerprint: number;
  readonly faults: Tally;
  /** How much of the server's work the run reached. */
  readonly reached: Tally;
}

/** Runs one seed: traffic under faults, then a healed ensemble, then the checks. `print` gets a trace. */
export async function simulate(seed: number, print?: (line: string) => void): Promise<Outcome> {
  const world = new World(seed, print);
  const { scheduler } = world;
  const plan = drawPlan(world.dice);
  world.trace?.('plan', show(plan));
  Object.assign(world.network, plan.network);
  const cluster = new Cluster(world, plan.shape);
  let failure: string | null = null;
  try {
    await scheduler.run(() => play(cluster, plan));
  } catch (error) {
    failure = error instanceof Violation ? error.message : `exception: ${(error as Error).stack}`;
  }
  const { nowMs: simulatedMs, fingerprint } = scheduler;
  return { seed, failure, simulatedMs, fingerprint, faults: world.faults, reached: measure(cluster) };
}

async function play(cluster: Cluster, plan: Plan): Promise<void> {
  const { world, members } = cluster;
  for (const member of members) {
    individualize(member.machine, world.dice);
    world.scheduler.after(world.dice.between(0, 100), () => member.start());
  }
  const founded = ask(cluster, members[0], create(ROOT));
  if (!plan.faultsFromBirth) await cluster.within('the ensemble to form', founded);
  const clients = Array.from({ length: plan.clients }, () => new ClientWorker(cluster, plan.workload));
  const roamers = Array.from({ length: plan.roamers }, () => new Roamer(cluster, plan.workload));
  const pingers = Array.from({ length: plan.pingers }, () => new Pinger(cluster, plan.workload));
  const lockUsers = Array.from({ length: plan.lockUsers }, () => new LockUser(cluster, plan.workload, plan.lockKind));
  const workers = [...clients, ...roamers, ...pingers, ...lockUsers];

  await new Nemesis(cluster, workers).rage(plan.faultyMs);
  // A voter that has never had data is taken for one that has lost it, and has no vote until a leader has filled it.
  const allVote = cluster.voters.every(({ hasJoined }) => hasJoined);
  if (cluster.voters.length > 1 && allVote && world.dice.chance(0.4)) await demandProgressOfMajority(cluster);
  world.trace?.('run', 'every fault is cured');
  await cluster.within('the healed ensemble to recover', cluster.settled(), RECOVERY_MS);
  await demandTraffic(cluster, workers);
  await audit(cluster);
  await endSessions(cluster, workers, plan.workload.sessionTimeoutMs);
  await audit(cluster, [world.dice.pick(cluster.listed)]);

  const replayed = checkHistory(cluster);
  for (const client of clients) client.check(replayed);
}

async function demandProgressOfMajority(cluster: Cluster): Promise<void> {
  // A change of members that is still on its way would alter what a majority is.
  if (cluster.shape.options?.reconfigEnabled) {
    await cluster.pass(LONGEST_STALL_MS);
    await audit(cluster);
  }
  const { majority, cure } = breakMinority(cluster);
  // Not through each of them: a leader among the rest may have a quorum, and be out of reach of one.
  const written = Promise.any(majority.map((member) => ask(cluster, member, setData(ROOT, member.name))));
  await cluster.within('a healthy majority to commit writes', written, RECOVERY_MS);
  cure();
}

/** Every client must be served again. A run in which the faults let little through goes on until it has had enough. */
async function demandTraffic(cluster: Cluster, workers: readonly Worker[]): Promise<void> {
  const before = workers.map(({ answers }) => answers);
  const total = (): number => workers.reduce((sum, { answers }) => sum + answers, 0);
  for (const deadlineMs = cluster.nowMs + RECOVERY_MS; cluster.nowMs < deadlineMs; await cluster.pass(PROD_EVERY_MS)) {
    const wanting = workers.filter(({ answers }, index) => answers === before[index] || total() < MIN_ANSWERS);
    if (wanting.length === 0) return workers.forEach((worker) => worker.stop());
    for (const worker of wanting) worker.prod();
  }
  const gained = workers.map(({ answers }, index) => answers - before[index]);
  throw new Violation(
    'enough traffic',
    `the clients got ${total()} answers, and since the last cure ${gained.join(', ')}`,
  );
}

/** Some clients close their sessions and some die. Either way, no session may be left. */
async function endSessions(cluster: Cluster, workers: readonly Worker[], timeoutMs: number): Promise<void> {
  for (const worker of workers) {
    if (cluster.world.dice.chance(0.9)) void worker.finish();
    else worker.process.machine.cutPower();
  }
  const isEmpty = (): boolean => cluster.listed.every(({ status }) => status?.sessionCount === 0);
  await cluster.until('the silent sessions to expire', isEmpty, 2 * timeoutMs + 2 * EXPIRY_SLACK_MS);
}
