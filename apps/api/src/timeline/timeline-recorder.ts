import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { setImmediate as breathe } from 'node:timers/promises';
import { LiveEvents } from '../events/live-events';
import { OPTIONS, type ApiOptions } from '../options';
import { BackgroundJob } from '../platform/background-job';
import { EnsembleLink } from '../platform/ensemble-link';
import { Leadership } from '../platform/leadership';
import { splitKey } from '../services/names';
import { Registry } from '../services/registry';
import { SessionWitness } from './session-witness';
import { TimelineRepository } from './timeline.repository';
import { transitions, type Recorded, type Transition } from './transitions';

/** Lets a burst of changes share one write to the database. */
const WRITE_DELAY_MS = 50;
/** How long a copy that does not lead gives the leader to write, before it tells its own streams. */
const ANNOUNCE_DELAY_MS = 500;
const BATCH_EVENTS = 200;
const BATCH_COMPARISONS = 1000;
/** Beyond this many unwritten events, their details are given up, and only their net effect is recorded later. */
const MAX_QUEUED_EVENTS = 200_000;

/**
 * Writes the timeline, on the one copy of the API that leads. It compares each change with what the database last
 * recorded, so whatever happened while nobody led is recorded too, if only by its outcome.
 */
@Injectable()
export class TimelineRecorder implements OnModuleInit, OnModuleDestroy {
  private term: AbortSignal | undefined;
  /** Aborts when what has been recorded must be loaded again. Undefined until it is loaded. */
  private following: AbortController | undefined;
  private queue: Transition[] = [];
  private readonly job: BackgroundJob;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly registry: Registry,
    private readonly leadership: Leadership,
    private readonly repository: TimelineRepository,
    private readonly witness: SessionWitness,
    private readonly events: LiveEvents,
  ) {
    this.job = new BackgroundJob('write the timeline', log, async () => {
      await this.writeQueue();
      if (!this.following && this.term?.aborted === false) await this.resume(this.term);
      await this.writeQueue();
    });
  }

  onModuleInit(): void {
    this.leadership.whileLeading((term) => {
      this.term = term;
      term.addEventListener('abort', () => this.unfollow());
      this.job.schedule(0);
    });
    this.registry.follow(({ entry, ids }) => {
      if (this.following || ids.length === 0 || !this.events.hasListeners) return;
      setTimeout(() => this.events.changed('timeline', entry.name), ANNOUNCE_DELAY_MS).unref();
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.term = undefined;
    this.unfollow();
    await this.job.stop();
    await this.writeQueue().catch(() => undefined);
  }

  /** On the copy that leads, gives every change that it can see its row. */
  async catchUp(): Promise<void> {
    if (this.link.isConnected) await this.registry.current().catch(() => undefined);
    await this.job.run();
  }

  private unfollow(): void {
    this.following?.abort();
    this.following = undefined;
  }

  private async resume(term: AbortSignal): Promise<void> {
    const recorded = new Map<string, Recorded>();
    for await (const states of this.repository.states()) {
      for (const state of states) recorded.set(`${state.service}/${state.id}`, state);
      await breathe();
    }
    await this.registry.current();
    if (term.aborted || term !== this.term) return;

    // What was there before this moment is compared in parts, so that requests are not held up.
    const unseen = new Set(recorded.keys());
    const { signal } = (this.following = new AbortController());
    let isFirstCall = true;
    this.registry.follow(({ entry, ids, afterGap }) => {
      for (const id of ids) {
        const key = `${entry.name}/${id}`;
        if (isFirstCall) unseen.add(key);
        else this.compare(recorded, key, !unseen.delete(key) && !afterGap);
      }
    }, signal);
    isFirstCall = false;
    let compared = 0;
    for (const key of unseen) {
      unseen.delete(key);
      this.compare(recorded, key, false);
      if (++compared % BATCH_COMPARISONS === 0) await breathe();
    }
  }

  private compare(recorded: Map<string, Recorded>, key: string, witnessed: boolean): void {
    if (!this.following) return;
    const [service, id] = splitKey(key);
    const entry = this.registry.services.get(service);
    const { events, state } = transitions(recorded.get(key), entry?.rows.get(id), entry?.check !== undefined, {
      now: Date.now(),
      witnessed,
      endOf: (sessionId) => this.witness.endOf(sessionId),
    });
    if (state) recorded.set(key, state);
    else recorded.delete(key);
    if (state?.sessionId) this.witness.watch(state.sessionId);
    if (events.length === 0) return;
    if (this.queue.push(...events) > MAX_QUEUED_EVENTS) this.unfollow();
    this.job.schedule(WRITE_DELAY_MS);
  }

  /** Only what is queued now, so that unceasing changes hold up no reader. */
  private async writeQueue(): Promise<void> {
    for (let left = this.queue.length; left > 0; left -= BATCH_EVENTS) {
      const batch = this.queue.slice(0, Math.min(left, BATCH_EVENTS));
      await this.repository.append(batch);
      this.queue.splice(0, batch.length);
      for (const { service } of batch) this.events.changed('timeline', service);
      await breathe();
    }
  }
}
