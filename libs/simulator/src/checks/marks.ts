import { posix } from 'node:path';
import type { TreeModel } from '../model/tree-model';
import { hex } from '../wire/messages';
import type { Cause } from './history';
import { Violation } from './violation';

export const SUSPECTS = '/zookeeper/suspects';

/** Follows the suspect marks through a history, and holds each to what its session did before and after. */
export class Marks {
  /** By path. */
  private readonly standing = new Map<string, { readonly sessionId: bigint; readonly why: string }>();

  constructor(private readonly tree: TreeModel) {}

  put(zxid: number, { path, why }: Cause & { kind: 'mark' }): void {
    const sessionId = BigInt(`0x${posix.basename(path)}`);
    const parent = posix.dirname(path).slice(SUSPECTS.length);
    const { children = [] } = this.tree.read({ op: 'getChildren', path: parent, watch: false });
    if (!children.some((name) => this.tree.stat(`${parent}/${name}`)?.ephemeralOwner === sessionId)) {
      throw new Violation('true marks', `${hex(zxid)} marked ${hex(sessionId)}, which has nothing in ${parent}`);
    }
    this.standing.set(path, { sessionId, why });
  }

  remove(path: string): void {
    this.standing.delete(path);
  }

  /** A new connection clears every mark. A write refutes a lost socket, while silence is judged only now and then. */
  onActivity(zxid: number, sessionId: bigint, activity: 'attach' | 'write'): void {
    for (const mark of this.standing.values()) {
      if (mark.sessionId !== sessionId || (activity === 'write' && mark.why === 'silent')) continue;
      throw new Violation('true marks', `${hex(sessionId)} is marked ${mark.why} at its ${activity} ${hex(zxid)}`);
    }
  }
}
