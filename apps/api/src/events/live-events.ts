import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { LiveEvent } from '@quorate/contract';

/** A change after a quiet spell goes out at once; those that follow within this time share the next event. */
const BURST_MS = 100;

type Topic = Exclude<LiveEvent['topic'], 'status'>;

/** Tells the open event streams what to read again. */
@Injectable()
export class LiveEvents implements OnModuleDestroy {
  private readonly listeners = new Set<(event: LiveEvent) => void>();
  private readonly pending = new Map<Topic, Set<string>>();
  private timer: NodeJS.Timeout | undefined;

  get hasListeners(): boolean {
    return this.listeners.size > 0;
  }

  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: LiveEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  changed(topic: Topic, name?: string): void {
    if (!this.hasListeners) return;
    const names = this.pending.getOrInsertComputed(topic, () => new Set());
    if (name !== undefined) names.add(name);
    this.timer ??= setTimeout(() => this.flush());
  }

  onModuleDestroy(): void {
    clearTimeout(this.timer);
  }

  private flush(): void {
    this.timer = this.pending.size > 0 ? setTimeout(() => this.flush(), BURST_MS) : undefined;
    for (const [topic, names] of this.pending) {
      const event = (names.size > 0 ? { topic, names: [...names] } : { topic }) as LiveEvent;
      for (const listener of this.listeners) listener(event);
    }
    this.pending.clear();
  }
}
