import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { TimelineCause } from '@quorate/contract';
import { setTimeout as pause } from 'node:timers/promises';
import { INSPECTOR, type Inspector } from '../ensemble/inspector';
import { ZooKeeperInspector, type Traffic } from '../ensemble/zookeeper-inspector';
import { Leadership } from '../platform/leadership';

const TICK_MS = 250;
const MAX_INTERVAL_MS = 10_000;
/** So that asking a large ensemble takes a small share of the time. */
const PAUSE_PER_POLL_TIME = 10;
/** For a session that no poll has found connected. A client that leaves cleanly is gone long before this. */
const UNSEEN_TIMEOUT_MS = 1500;
/** Of a session's timeout: the silence that no live client shows, and how much of it the polls must have seen. */
const SILENT_SHARE = 2 / 3;
const WITNESSED_SHARE = 0.4;
const FORGET_AFTER_TIMEOUTS = 2;
const MIN_FORGET_AFTER_MS = 120_000;

interface Heard extends Traffic {
  at: number;
}

/**
 * Tells a clean exit from an expiry, which look alike to a watch. Quorate's server marks a session before it expires.
 * Apache ZooKeeper does not, so there this polls how many packets each session has sent. A live client pings after a
 * third of its timeout, so with four polls per timeout, only one that is expiring seems silent for two thirds.
 */
@Injectable()
export class SessionWitness implements OnModuleInit {
  private readonly heard = new Map<string, Heard>();
  private hasNewcomer = false;
  /** Undefined while the members do not all answer. */
  private polledAt: number | undefined;

  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly leadership: Leadership,
  ) {}

  onModuleInit(): void {
    const { inspector } = this;
    if (inspector instanceof ZooKeeperInspector)
      this.leadership.whileLeading((term) => void this.poll(inspector, term));
  }

  /** Call it for each session that owns an instance. */
  watch(sessionId: string): void {
    if (this.inspector.engine === 'quorate' || this.heard.has(sessionId)) return;
    this.heard.set(sessionId, { at: performance.now(), received: -1, timeoutMs: UNSEEN_TIMEOUT_MS });
    this.hasNewcomer = true;
  }

  /** Why an instance of this session has just left without being suspect. */
  endOf(sessionId: string): TimelineCause {
    if (this.inspector.engine === 'quorate') return 'clean-exit';
    const heard = this.heard.get(sessionId);
    if (!heard || this.polledAt === undefined) return 'unknown';
    if (performance.now() - heard.at < heard.timeoutMs * SILENT_SHARE) return 'clean-exit';
    return this.polledAt - heard.at > heard.timeoutMs * WITNESSED_SHARE ? 'session-expired' : 'unknown';
  }

  private async poll(inspector: ZooKeeperInspector, signal: AbortSignal): Promise<void> {
    let dueAt = 0;
    let restMs: number;
    do {
      const startedAt = performance.now();
      if (startedAt >= dueAt || (this.hasNewcomer && this.polledAt !== undefined)) {
        this.hasNewcomer = false;
        dueAt = startedAt + this.take(await inspector.traffic()) - TICK_MS;
      }
      restMs = Math.max(TICK_MS, Math.min(MAX_INTERVAL_MS, (performance.now() - startedAt) * PAUSE_PER_POLL_TIME));
    } while (await pause(restMs, true, { signal }).catch(() => false));
    this.heard.clear();
    this.polledAt = undefined;
  }

  /** Gives how soon to poll again. */
  private take(traffic: Map<string, Traffic> | null): number {
    const now = performance.now();
    this.polledAt = traffic ? now : undefined;
    let intervalMs = MAX_INTERVAL_MS;
    for (const [sessionId, heard] of this.heard) {
      const seen = traffic?.get(sessionId);
      const { timeoutMs } = seen ?? heard;
      if (seen || now - heard.at < timeoutMs) intervalMs = Math.min(intervalMs, timeoutMs / 4);
      if (seen && seen.received !== heard.received) this.heard.set(sessionId, { ...seen, at: now });
      else if (now - heard.at > Math.max(MIN_FORGET_AFTER_MS, FORGET_AFTER_TIMEOUTS * heard.timeoutMs))
        this.heard.delete(sessionId);
    }
    return intervalMs;
  }
}
