import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { childPath, TreeCache, type NodeData, type WriteOp } from '@quorate/client';
import type { NewWebhook, Webhook } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import type { AuditRecord } from '../audit/audit-record';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { DELIVERIES_PATH, WEBHOOKS_PATH } from '../platform/private-nodes';
import { openJson } from '../platform/sealed-json';
import { Vault } from '../platform/vault';

export interface StoredWebhook extends NewWebhook {
  id: string;
  createdAt: string;
  secret: string;
}

/** What the znode of a webhook's queue holds. */
export type DeliveryStatus = Pick<Webhook, 'abandoned' | 'lastAttempt'>;

export const webhookPath = (id: string): string => childPath(WEBHOOKS_PATH, id);
export const queuePath = (id: string): string => childPath(DELIVERIES_PATH, id);

/** The webhooks, and for each the calls that are due. A call is queued in its release's own multi, so none is lost. */
@Injectable()
export class WebhookQueues implements OnModuleInit, OnModuleDestroy {
  private tree!: TreeCache;
  private readonly opened = new WeakMap<NodeData, StoredWebhook>();
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly vault: Vault,
  ) {}

  async onModuleInit(): Promise<void> {
    const onChange = (): void => this.listeners.forEach((listener) => listener());
    this.tree = await this.link.run(() =>
      TreeCache.open(this.link.client, [WEBHOOKS_PATH, DELIVERIES_PATH], { onChange }),
    );
  }

  onModuleDestroy(): void {
    this.tree?.close();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  sync(): Promise<void> {
    return this.tree.sync();
  }

  webhooks(): StoredWebhook[] {
    return Array.from(this.tree.children(WEBHOOKS_PATH), (id) => {
      const node = this.tree.nodes.get(webhookPath(id))!;
      if (!this.opened.has(node)) this.opened.set(node, openJson<StoredWebhook>(node.data, this.vault));
      return this.opened.get(node)!;
    });
  }

  has(id: string): boolean {
    return this.tree.nodes.has(webhookPath(id));
  }

  queued(id: string): number {
    return this.tree.children(queuePath(id)).size;
  }

  /** Oldest first. */
  calls(id: string): [path: string, node: NodeData][] {
    const paths = [...this.tree.children(queuePath(id))].sort().map((name) => childPath(queuePath(id), name));
    return paths.map((path) => [path, this.tree.nodes.get(path)!]);
  }

  status(id: string): DeliveryStatus {
    const data = this.tree.nodes.get(queuePath(id))?.data.toString();
    return data ? (JSON.parse(data) as DeliveryStatus) : { abandoned: 0, lastAttempt: null };
  }

  /** For a record that makes a revision. No value is sent, since the receiver may be any chat or CI service. */
  callsFor({ id, time, target: context, revision, actor, comment, summary }: AuditRecord): WriteOp[] {
    if (revision === null) return [];
    const scope = splitContext(context);
    const release = {
      id,
      context,
      ...scope,
      revision,
      author: actor,
      comment,
      summary: summary ?? 'Edited on the znodes',
    };
    const data = JSON.stringify({ type: 'config.release', timestamp: time, data: release });
    const acl = this.acls.private;
    return this.webhooks()
      .filter(({ app }) => app === null || app === scope.app)
      .map((webhook) => ({
        type: 'create',
        path: childPath(queuePath(webhook.id), 'call-'),
        data,
        acl,
        sequential: true,
      }));
  }
}
