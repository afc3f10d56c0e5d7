import type { DataTree } from './data-tree';
import { NO_NODE } from './node-table';
import type { Quota } from './quotas';

const WARNING_INTERVAL_MS = 60_000;

interface Charge {
  readonly zxid: number;
  readonly count: number;
  readonly bytes: number;
}

/** What the proposals that are not applied yet add to one quota's use. */
class Account {
  count = 0;
  bytes = 0;
  warnedAtMs = -Infinity;
  private charges: Charge[] = [];
  private settled = 0;

  add(charge: Charge): void {
    this.charges.push(charge);
    this.count += charge.count;
    this.bytes += charge.bytes;
  }

  settleUpTo(zxid: number): void {
    const { charges } = this;
    for (; this.settled < charges.length && charges[this.settled].zxid <= zxid; this.settled++) {
      this.count -= charges[this.settled].count;
      this.bytes -= charges[this.settled].bytes;
    }
    if (2 * this.settled < charges.length) return;
    this.charges = charges.slice(this.settled);
    this.settled = 0;
  }
}

/**
 * Checks writes against quotas, on the leader. It counts the writes in flight and the earlier steps of a multi, so
 * a hard limit is never overshot.
 */
export class PendingUsage {
  private readonly accounts = new WeakMap<Quota, Account>();
  private readonly undo: [Account, Charge][] = [];
  private zxid = 0;
  private timeMs = 0;

  constructor(
    private readonly tree: DataTree,
    private readonly warn: (message: string) => void,
  ) {}

  /** Call before preparing each transaction. */
  begin(zxid: number, timeMs: number): void {
    this.zxid = zxid;
    this.timeMs = timeMs;
    this.undo.length = 0;
  }

  /** As in ZooKeeper, only the nearest quota applies, and only once it has both of its znodes. */
  allows(key: string, count: number, bytes: number): boolean {
    const quota = this.tree.quotas.above(key).find(({ limits }) => limits !== null);
    if (quota === undefined || quota.statsNode === NO_NODE) return true;
    const { softCount, softBytes, hardCount, hardBytes } = quota.limits!;
    const account = this.accountOf(quota);
    const exceeds = (added: number, used: number, limit: number, what: string): boolean => {
      if (added === 0 || used + added <= limit) return false;
      if (Math.abs(this.timeMs - account.warnedAtMs) < WARNING_INTERVAL_MS) return true;
      account.warnedAtMs = this.timeMs;
      this.warn(`Quota exceeded: a write would take ${quota.path} to ${used + added} ${what} of ${limit}.`);
      return true;
    };
    const usedCount = quota.count + account.count;
    const usedBytes = quota.bytes + account.bytes;
    if (exceeds(count, usedCount, hardCount, 'nodes, past its hard limit')) return false;
    if (exceeds(bytes, usedBytes, hardBytes, 'bytes, past its hard limit')) return false;
    exceeds(count, usedCount, softCount, 'nodes, past its soft limit');
    exceeds(bytes, usedBytes, softBytes, 'bytes, past its soft limit');
    return true;
  }

  charge(key: string, count: number, bytes: number): void {
    for (const quota of this.tree.quotas.above(key)) {
      const account = this.accountOf(quota);
      const charge = { zxid: this.zxid, count, bytes };
      account.add(charge);
      this.undo.push([account, charge]);
    }
  }

  /** Takes back the charges of the current transaction, which has failed. */
  rollBack(): void {
    for (const [account, { zxid, count, bytes }] of this.undo.splice(0)) {
      account.add({ zxid, count: -count, bytes: -bytes });
    }
  }

  private accountOf(quota: Quota): Account {
    let account = this.accounts.get(quota);
    if (account === undefined) this.accounts.set(quota, (account = new Account()));
    account.settleUpTo(this.tree.zxid);
    return account;
  }
}
