import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { InstanceStatus } from '@quorate/contract';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Gauge, Histogram, Registry as MetricRegistry } from 'prom-client';
import { EnsembleLink } from '../platform/ensemble-link';
import { Leadership } from '../platform/leadership';
import { OUTBOX_PATH } from '../platform/private-nodes';
import { Registry } from '../services/registry';

const SECONDS_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** Of this copy of the API. The members serve their own. */
@Injectable()
export class Metrics implements OnModuleInit {
  readonly all = new MetricRegistry();

  constructor(
    private readonly http: HttpAdapterHost,
    private readonly link: EnsembleLink,
    private readonly leadership: Leadership,
    private readonly registry: Registry,
  ) {}

  onModuleInit(): void {
    const { link, registry } = this;
    collectDefaultMetrics({ register: this.all });
    this.timeRequests();
    this.gauge('ensemble_connected', '1 while the API reaches a quorum.', () => Number(link.isConnected));
    this.gauge('api_leader', '1 on the copy that runs the checks.', () => Number(this.leadership.isLeading));
    this.gauge('services', 'Services in the registry.', () => registry.services.size);
    this.gauge('audit_outbox_records', 'Audit records that are not in the database yet.', async () =>
      link.isConnected ? ((await link.client.exists(OUTBOX_PATH).catch(() => null))?.numChildren ?? NaN) : NaN,
    );
    new Gauge({
      name: 'quorate_instances',
      help: 'Instances, by status.',
      labelNames: ['status'],
      registers: [this.all],
      collect() {
        const counts = registry.countsOf(null);
        for (const status of InstanceStatus.options) this.set({ status }, counts[status]);
      },
    });
  }

  private gauge(name: string, help: string, read: () => number | Promise<number>): void {
    new Gauge({
      name: `quorate_${name}`,
      help,
      registers: [this.all],
      async collect() {
        this.set(await read());
      },
    });
  }

  private timeRequests(): void {
    const durations = new Histogram({
      name: 'quorate_http_request_duration_seconds',
      help: 'Time to answer, by route.',
      labelNames: ['method', 'route', 'status'],
      buckets: SECONDS_BUCKETS,
      registers: [this.all],
    });
    this.http.httpAdapter.getInstance<FastifyInstance>().addHook('onResponse', (request, reply, done) => {
      // The route's pattern, never the URL, so that callers cannot add series.
      const labels = { method: request.method, route: request.routeOptions.url ?? 'none', status: reply.statusCode };
      durations.observe(labels, reply.elapsedTime / 1000);
      done();
    });
  }
}
