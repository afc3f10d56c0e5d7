import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { EnsembleSample, EnsembleSeries, MemberSample, SeriesQuery } from '@quorate/contract';
import { setTimeout as pause } from 'node:timers/promises';
import { INSPECTOR, leaderOf, withLag, type Figures, type Inspector, type Survey } from './inspector';

const INTERVAL_MS = 2000;
const MAX_SAMPLES = (15 * 60_000) / INTERVAL_MS;
const MAX_ELECTIONS = 100;

export type Reading = Survey & { at: number };

/** Keeps the ensemble's recent figures, so that a chart has a past as soon as it opens. */
@Injectable()
export class Sampler implements OnModuleInit, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly samples: EnsembleSample[] = [];
  private readonly elections: EnsembleSeries['elections'] = [];
  private last: Reading | undefined;
  private lastEpoch: number | undefined;

  constructor(@Inject(INSPECTOR) private readonly inspector: Inspector) {}

  onModuleInit(): void {
    void this.run();
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  series({ after }: SeriesQuery): EnsembleSeries {
    const samples = this.samples.filter(({ time }) => !after || Date.parse(time) > Date.parse(after));
    return { intervalMs: INTERVAL_MS, samples, elections: this.elections, notes: this.last?.notes ?? [] };
  }

  private async run(): Promise<void> {
    do {
      // An outage is a gap in the charts.
      const survey = await this.inspector.survey().catch((): Survey => ({ members: [], notes: [] }));
      const reading = { ...survey, at: Date.now() };
      if (this.samples.push(sampleBetween(this.last, reading)) > MAX_SAMPLES) this.samples.shift();
      this.noteElection(reading);
      this.last = reading;
    } while (await pause(INTERVAL_MS, true, { signal: this.stopping.signal }).catch(() => false));
  }

  private noteElection({ members, at }: Reading): void {
    const leader = leaderOf(members);
    if (leader?.role !== 'leader' || leader.epoch === null || leader.epoch === this.lastEpoch) return;
    const isFirst = this.lastEpoch === undefined;
    this.lastEpoch = leader.epoch;
    const uptimeMs = leader.figures?.leaderUptimeMs ?? null;
    if (isFirst && uptimeMs === null) return;
    const election = { time: new Date(at - (uptimeMs ?? 0)).toISOString(), epoch: leader.epoch, leaderId: leader.id };
    if (this.elections.push(election) > MAX_ELECTIONS) this.elections.shift();
  }
}

export function sampleBetween(before: Reading | undefined, now: Reading): EnsembleSample {
  const seconds = (now.at - (before?.at ?? now.at)) / 1000;
  const [was, leader] = [leaderOf(before?.members ?? []), leaderOf(now.members)];
  const isSameEpoch = was?.zxid && leader?.zxid && was.epoch === leader.epoch;
  return {
    time: new Date(now.at).toISOString(),
    writesPerSecond: isSameEpoch ? ratio(Number(leader.zxid) - Number(was.zxid), seconds) : null,
    members: withLag(now.members).map(({ id, lag, figures }) => {
      const earlier = before?.members.find((member) => member.id === id)?.figures ?? null;
      return { id, lag, ...ratesOf(earlier, figures, seconds), ...levelsOf(figures) };
    }),
  };
}

function ratesOf(
  was: Figures | null,
  is: Figures | null,
  seconds: number,
): Pick<MemberSample, 'requestsPerSecond' | 'latencyMs'> {
  const [from, to] = [was?.latency, is?.latency];
  return {
    requestsPerSecond: was && is && ratio(is.requests - was.requests, seconds),
    latencyMs: from && to ? ratio(to.totalMs - from.totalMs, to.samples - from.samples) : null,
  };
}

function levelsOf(figures: Figures | null): Pick<MemberSample, 'sessions' | 'watches' | 'outstanding' | 'znodes'> {
  const { sessions = null, watches = null, outstanding = null, znodes = null } = figures ?? {};
  return { sessions, watches, outstanding, znodes };
}

/** A total that has fallen has started again with its member, and tells nothing. */
function ratio(gain: number, per: number): number | null {
  return gain < 0 || per <= 0 ? null : Number((gain / per).toFixed(3));
}
