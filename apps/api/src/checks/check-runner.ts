import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { ensurePath, parentPath, type Acl } from '@quorate/client';
import { encodeFailedCheck, FAILED_CHECKS_ROOT, failedCheckPath } from '@quorate/sdk';
import { OPTIONS, type ApiOptions } from '../options';
import { aclOf } from '../platform/acls';
import { Backlog } from '../platform/backlog';
import { Leadership } from '../platform/leadership';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';
import { splitKey } from '../services/names';
import { Registry } from '../services/registry';
import type { ServiceEntry } from '../services/service-entry';
import { Monitor } from './monitor';
import { Prober } from './prober';

/**
 * Runs the checks, on the one copy of the API that leads. It writes to the tree only when a verdict changes, and a
 * new leader starts from the verdicts that it finds there.
 */
@Injectable()
export class CheckRunner implements OnModuleInit, OnModuleDestroy {
  /** By `service/id`. Undefined while another copy leads. */
  private monitors: Map<string, Monitor> | undefined;
  /** Of the keys whose verdict in the tree may be out of date. */
  private readonly backlog: Backlog;
  private readonly prober: Prober;

  constructor(
    @Inject(OPTIONS) { log }: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly registry: Registry,
    private readonly leadership: Leadership,
  ) {
    this.prober = new Prober(log);
    this.backlog = new Backlog('store the results of checks', log, (keys) => this.storeAll(keys));
  }

  onModuleInit(): void {
    this.leadership.whileLeading((term) => this.lead(term));
  }

  onModuleDestroy(): Promise<void> {
    this.resign();
    return this.backlog.stop();
  }

  private lead(term: AbortSignal): void {
    const monitors = (this.monitors = new Map<string, Monitor>());
    term.addEventListener('abort', () => this.resign());
    this.registry.follow(({ entry, ids }) => ids.forEach((id) => this.review(monitors, entry, id)), term);
    for (const { name, failedChecks } of this.registry.views.values()) {
      for (const id of failedChecks.keys()) this.backlog.add(`${name}/${id}`);
    }
  }

  private resign(): void {
    for (const monitor of this.monitors?.values() ?? []) monitor.stop();
    this.monitors = undefined;
  }

  private review(monitors: Map<string, Monitor>, { name, check, view }: ServiceEntry, id: string): void {
    const key = `${name}/${id}`;
    const [instance, stored, running] = [view?.instances.get(id), view?.failedChecks.get(id), monitors.get(key)];
    if (!check || !instance || !running?.isFor(check, instance)) {
      running?.stop();
      monitors.delete(key);
      if (check && instance)
        monitors.set(key, new Monitor(this.prober, check, instance, stored, () => this.backlog.add(key)));
    }
    if (stored || running?.failure) this.backlog.add(key);
  }

  private async storeAll(keys: string[]): Promise<void> {
    if (!this.monitors) return;
    const [acl] = await Promise.all([
      this.link.run(() => aclOf(this.link.client, FAILED_CHECKS_ROOT)),
      this.registry.current(),
    ]);
    await Promise.all(keys.map((key) => this.store(key, acl)));
  }

  private async store(key: string, acl: Acl[]): Promise<void> {
    if (!this.monitors) return;
    const { client } = this.link;
    const [service, id] = splitKey(key);
    const path = failedCheckPath(service, id);
    const wanted = this.monitors.get(key)?.failure;
    const stored = this.registry.views.get(service)?.failedChecks.get(id);
    if (!wanted) return stored && client.delete(path).catch(ignoring('NoNode'));
    const data = encodeFailedCheck(wanted);
    if (!stored) {
      await ensurePath(client, parentPath(path), { acl, container: true });
      await client.create(path, data, { acl });
      // Once more, since no change of the instance would tell if it has left meanwhile.
      this.backlog.add(key);
    } else if (data !== encodeFailedCheck(stored)) {
      await client.setData(path, data);
    }
  }
}
