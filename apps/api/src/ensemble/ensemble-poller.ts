import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { setTimeout as pause } from 'node:timers/promises';
import { LiveEvents } from '../events/live-events';
import { INSPECTOR, type Inspector } from './inspector';

const MEMBERS_INTERVAL_MS = 500;
const SESSIONS_INTERVAL_MS = 2000;

/** No watch reports members or sessions, so they are polled, and only while somebody follows the events. */
@Injectable()
export class EnsemblePoller implements OnModuleInit, OnModuleDestroy {
  private readonly stopping = new AbortController();

  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly events: LiveEvents,
  ) {}

  onModuleInit(): void {
    void this.poll('ensemble', MEMBERS_INTERVAL_MS, async () =>
      (await this.inspector.members()).map(({ id, role, epoch }) => `${id} ${role} ${epoch}`),
    );
    void this.poll('sessions', SESSIONS_INTERVAL_MS, async () =>
      (await this.inspector.sessions()).map(
        ({ id, memberId, ephemeralCount }) => `${id} ${memberId} ${ephemeralCount}`,
      ),
    );
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async poll(topic: 'ensemble' | 'sessions', intervalMs: number, read: () => Promise<string[]>): Promise<void> {
    const { signal } = this.stopping;
    let last: string | undefined;
    while (await pause(intervalMs, true, { signal }).catch(() => false)) {
      if (!this.events.hasListeners) continue;
      // A failure is a state like any other. Whoever reads again is told its cause.
      const state = await read().then((lines) => lines.sort().join(), String);
      if (state !== last) this.events.changed(topic);
      last = state;
    }
  }
}
