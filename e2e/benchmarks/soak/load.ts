import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { Quorate } from '@quorate/sdk';
import type { Platform } from '../../support/platform';
import { configKeys } from '../harness/fixtures';
import { range } from '../harness/timing';

export const APP = 'orders';
const INSTANCES_AT_ONCE = 12;
const INSTANCE_LIFE_MS = 4000;
const RELEASE_EVERY_MS = 1000;
/** Enough log for a snapshot, and so a purge, about every three minutes. */
const BULK = { value: randomBytes(96 << 10), everyMs: 250 };

export interface Tally {
  done: number;
  /** Calls fail while a leader is being elected. */
  failed: number;
}

/** Steady work for every part of the platform. No id is used twice, so whatever is not freed adds up. */
export class Load {
  readonly tallies = new Map<string, Tally>();
  private going = true;
  private readonly loops: Promise<void>[] = [];

  constructor(
    private readonly api: Platform,
    private readonly steady: Quorate,
    private readonly connectString: string,
  ) {}

  async start(): Promise<void> {
    const { path } = await this.steady.client.create('/bulk');
    this.keepDoing('bulk writes', BULK.everyMs, () => this.steady.client.setData(path, BULK.value));
    this.keepDoing('releases', RELEASE_EVERY_MS, () => this.publish(randomUUID()));
    this.keepDoing('console visits', 0, () => this.visitConsole());
    for (const slot of range(INSTANCES_AT_ONCE)) this.keepDoing('instances', 100, () => this.liveOneInstance(slot));
  }

  async stop(): Promise<void> {
    this.going = false;
    await Promise.all(this.loops);
    for (const [name, { done, failed }] of this.tallies) {
      if (failed >= done) throw new Error(`Too little load: ${failed} of ${done + failed} ${name} failed`);
    }
  }

  async publish(greeting: string): Promise<void> {
    const { body } = await this.api.request(`/config/${APP}`);
    const set = { ...configKeys(10, greeting), greeting };
    await this.api.change('POST', `/config/${APP}/releases`, { baseRevision: body.revision ?? 0, set });
  }

  private keepDoing(name: string, restMs: number, step: () => Promise<unknown>): void {
    const tally = this.tallies.get(name) ?? { done: 0, failed: 0 };
    this.tallies.set(name, tally);
    const loop = async (): Promise<void> => {
      while (this.going) {
        await step().then(
          () => pause(restMs, tally.done++),
          () => pause(1000, tally.failed++),
        );
      }
    };
    this.loops.push(loop());
  }

  /** Those of the first slot each belong to a service that never comes back. */
  private async liveOneInstance(slot: number): Promise<void> {
    const quorate = await Quorate.connect({ connect: this.connectString, cacheDir: false, onError: () => undefined });
    try {
      await quorate.register({
        service: slot === 0 ? `job-${randomUUID()}` : APP,
        address: '127.0.0.1',
        port: 1 + slot,
      });
      await Promise.all([quorate.discover(APP), quorate.config({ app: APP })]);
      await pause(INSTANCE_LIFE_MS * (0.5 + Math.random()));
    } finally {
      await quorate.close();
    }
  }

  private async visitConsole(): Promise<void> {
    const stream = await this.api.follow();
    try {
      for (const path of ['/overview', '/services', `/services/${APP}`, '/sessions', '/audit']) {
        await this.api.get(path);
        await pause(1000);
      }
    } finally {
      stream.close();
    }
  }
}
