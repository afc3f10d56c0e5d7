import type { History } from './history';
import type { Membership } from './membership';
import type { Position } from './messages';
import type { DurableState, Environment } from './ports';

export interface MemberSettings {
  readonly id: number;
  /** It has no peers, and never will. */
  readonly standalone: boolean;
  /** A leader makes way for a new epoch when its counter gets here. */
  readonly maxZxidCounter: number;
}

/** What a member keeps from one role to the next. */
export class Replica implements Position {
  constructor(
    readonly settings: MemberSettings,
    readonly environment: Environment,
    readonly history: History,
    /** As it will be once the store has caught up. */
    public state: DurableState,
  ) {}

  get membership(): Membership {
    return this.history.membership;
  }

  get currentEpoch(): number {
    return this.state.currentEpoch;
  }

  get lastZxid(): number {
    return this.history.lastZxid;
  }

  /** The ensemble that this member's data belongs to, or 0 if it has none. */
  get dataClusterId(): number {
    return this.lastZxid > 0 ? this.state.clusterId : 0;
  }

  save(change: Partial<DurableState>): void {
    this.state = { ...this.state, ...change };
    this.environment.store.saveState(this.state);
  }

  markDiverged(): void {
    const message = "This member's state differs from the quorum's. It stops serving until the leader has repaired it.";
    this.environment.log('error', message);
    this.save({ needsRepair: true });
    this.environment.application.onDiverged();
  }
}

/** Leading or following, for as long as one attempt lasts. */
export interface Role {
  readonly leaderId: number;
  /** Until it is bound, the member may switch to a better leader. */
  readonly bound: boolean;
  /** It takes requests. */
  readonly active: boolean;
  tick(): void;
  flush(): void;
  close(): void;
}

/** How a role tells its member that it has become bound or active, or that it has to end. */
export interface RoleListener {
  onProgress(): void;
  onEnd(reason: string): void;
}
