import { type Client, ClientError, isConnectionError, type Stat } from '@quorate/client';
import { checkOutcomes, markOf, type Verdict } from '../checks/outcomes';
import type { Replayed } from '../checks/replay';
import { checkReadOnlyRenewsNothing, MAX_CLOCK_DRIFT } from '../checks/sessions';
import { Violation } from '../checks/violation';
import type { Cluster } from '../cluster/cluster';
import { hex, isWrite, type NodeRead, type Read, type Write } from '../wire/messages';
import { callWrite } from './client-calls';
import { Worker, type WorkloadSettings } from './worker';

const TIMER_LATENESS_MS = 5;

/** A one-shot watch that has not fired, and the zxid that it saw last change its node or that node's children. */
interface ArmedWatch {
  readonly path: string;
  readonly field: 'mzxid' | 'pzxid';
  zxid?: number;
}

/** An application on the production client. Besides the traffic, it keeps what the client told it. */
export class ClientWorker extends Worker {
  private readonly client: Client;
  private readonly verdicts = new Map<string, Verdict>();
  private readonly armed = new Set<ArmedWatch>();
  private readonly lostAtMs = new Map<bigint, number>();
  private unsettled = 0;

  constructor(cluster: Cluster, settings: WorkloadSettings) {
    super(cluster, settings);
    const options = { sessionTimeoutMs: settings.sessionTimeoutMs, readOnly: this.dice.chance(0.7) };
    const client = (this.client = cluster.newClient(this.process, options));
    let sessionId = 0n;
    client.onStateChange((state) => {
      if (state === 'lost') this.lostAtMs.set(sessionId, cluster.nowMs);
      sessionId = client.sessionId ?? 0n;
    });
  }

  finish(): Promise<void> {
    this.stop();
    return this.client.close();
  }

  /** Holds what the application was told to what really happened. */
  check(replayed: Replayed): void {
    checkOutcomes(this.verdicts, replayed);
    const { name } = this.process;
    if (this.client.state === 'closed' && this.unsettled > 0) {
      throw new Violation('true outcomes', `${name} closed with ${this.unsettled} requests neither done nor failed`);
    }
    if (this.process.everPaused) return;
    const ownPrefix = `${this.process.machine.address}:`;
    checkReadOnlyRenewsNothing(this.cluster.conversations.filter(({ address }) => address.startsWith(ownPrefix)));
    for (const [sessionId, atMs] of this.lostAtMs) {
      const { end, timeoutMs } = replayed.sessions.get(sessionId) ?? {};
      const lateMs = atMs - (end?.atMs ?? Infinity);
      if (lateMs <= 2 * MAX_CLOCK_DRIFT * (timeoutMs ?? 0) + TIMER_LATENESS_MS) continue;
      throw new Violation('session lifetime', `${name} relied on ${hex(sessionId)} for ${lateMs} ms after it expired`);
    }
  }

  protected burst(size: number): void {
    for (let sent = 0; sent < size; sent++) {
      const request = this.requests.next();
      this.unsettled++;
      const call = isWrite(request) ? this.write(request) : this.read(request);
      call.then(
        () => this.settle(),
        (error) => this.settle(error),
      );
    }
  }

  private settle(error?: unknown): void {
    this.unsettled--;
    if (error !== undefined && !(error instanceof ClientError)) this.process.scheduler.abort(error);
    if (!isConnectionError(error)) this.answers++;
  }

  private write(request: Write): Promise<unknown> {
    const mark = markOf(request);
    const call = callWrite(this.client, request);
    if (mark === undefined) return call;
    this.verdicts.set(mark, 'unknown');
    call.then(
      () => this.verdicts.set(mark, 'done'),
      ({ outcome }: ClientError) => this.verdicts.set(mark, outcome),
    );
    return call;
  }

  private read(request: Read): Promise<unknown> {
    const { client, dice, process } = this;
    switch (request.op) {
      case 'getAcl':
        return client.getAcl(request.path);
      case 'multiRead':
        return client.multiRead(request.steps.map(({ op, path }) => ({ type: op as 'getData' | 'getChildren', path })));
      case 'addWatch':
        return client
          .watch(request.path, () => undefined, request)
          .then((watch) => process.after(dice.scale(100, 20_000), () => watch.close()));
      default:
        return this.readNode(request as NodeRead);
    }
  }

  /** Each Stat that it gets is also a test of the watches that have yet to fire. */
  private readNode({ op, path, watch }: NodeRead): Promise<unknown> {
    const { client } = this;
    const armed: ArmedWatch = { path, field: op.startsWith('getChildren') ? 'pzxid' : 'mzxid' };
    const options = watch ? { watch: () => void this.armed.delete(armed) } : {};
    const onStat = (stat: Stat | null): void => {
      for (const other of this.armed) {
        if (other.path !== path || other.zxid === stat?.[other.field]) continue;
        const detail = `${this.process.name} saw a new ${other.field} of ${path} before its watch fired`;
        this.process.scheduler.abort(new Violation('watches', detail));
      }
      if (watch) this.armed.add(Object.assign(armed, { zxid: stat?.[armed.field] }));
    };
    if (op === 'getChildren') return client.getChildren(path, options);
    if (op === 'exists') return client.exists(path, options).then(onStat);
    const call = op === 'getData' ? client.getData(path, options) : client.getChildrenWithStat(path, options);
    return call.then(({ stat }) => onStat(stat));
  }
}
