import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ClientError, isConnectionError } from '@quorate/client';
import { LiveEvents } from '../events/live-events';
import { OPTIONS, type ApiOptions } from '../options';
import { Backlog } from '../platform/backlog';
import { EnsembleLink } from '../platform/ensemble-link';
import { splitKey } from './names';
import { Registry } from './registry';

/** A change of ACL fires no watch, so the nodes that refused a write are asked again this often. */
const RETRY_REFUSED_MS = 10_000;

/**
 * Takes the instances that should get no calls out of service in their own nodes, where stock consumers look, and
 * puts them back. Every copy of the API does this, so that the loss of one delays nothing: they all want the same
 * data, and the version check lets one of them write it.
 */
@Injectable()
export class Rewriter implements OnApplicationBootstrap, OnModuleDestroy {
  /** Of `service/id`. */
  private readonly backlog: Backlog;
  private retry: NodeJS.Timeout | undefined;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly registry: Registry,
    private readonly events: LiveEvents,
  ) {
    this.backlog = new Backlog('rewrite registrations for stock consumers', log, async (keys) => {
      await registry.current();
      await Promise.all(keys.map((key) => this.rewrite(key)));
    });
  }

  onApplicationBootstrap(): void {
    this.registry.follow(({ entry, ids }) => {
      for (const id of ids) {
        const instance = entry.rows.get(id)?.instance;
        const isPlain = !instance || (instance.status === 'up' && !instance.rewritten && !entry.obstacles.has(id));
        if (!isPlain) this.backlog.add(`${entry.name}/${id}`);
      }
    });
    this.retry = setInterval(() => {
      for (const { name, obstacles } of this.registry.services.values()) {
        for (const id of obstacles.keys()) this.backlog.add(`${name}/${id}`);
      }
    }, RETRY_REFUSED_MS);
  }

  onModuleDestroy(): Promise<void> {
    clearInterval(this.retry);
    return this.backlog.stop();
  }

  private async rewrite(key: string): Promise<void> {
    const [name, id] = splitKey(key);
    const entry = this.registry.services.get(name);
    const rewrite = entry?.view?.rewriteFor(id);
    const obstacle = rewrite && ('problem' in rewrite ? rewrite.problem : await this.write(rewrite));
    if (entry?.setObstacle(id, obstacle ?? undefined)) this.events.changed('services', name);
  }

  /** Gives what stood in its way, if anything. */
  private async write({
    path,
    data,
    version,
  }: {
    path: string;
    data: string;
    version: number;
  }): Promise<string | undefined> {
    try {
      await this.link.client.setData(path, data, { version });
      return undefined;
    } catch (error) {
      const code = error instanceof ClientError ? error.code : undefined;
      // Whoever was first has fired the watch, which brings the node back here.
      if (code === 'BadVersion' || code === 'NoNode') return undefined;
      if (code === 'NoAuth') return 'the ACL of its node does not let the platform write';
      if (code === undefined || code === 'Closed' || isConnectionError(error)) throw error;
      return `its node cannot be written (${code})`;
    }
  }
}
