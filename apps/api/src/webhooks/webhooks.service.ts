import { Injectable } from '@nestjs/common';
import { deleteTree } from '@quorate/client';
import type { IssuedWebhook, NewWebhook, Webhook, WebhookQuery } from '@quorate/contract';
import { randomBytes, randomUUID } from 'node:crypto';
import type { Fields } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { sealJson } from '../platform/sealed-json';
import { Vault } from '../platform/vault';
import { SECRET_PREFIX } from './webhook-call';
import { queuePath, webhookPath, WebhookQueues, type StoredWebhook } from './webhook-queues';

@Injectable()
export class WebhooksService {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly vault: Vault,
    private readonly writer: AuditedWriter,
    private readonly queues: WebhookQueues,
  ) {}

  async list(query: WebhookQuery): Promise<Page<Webhook>> {
    const all = (await this.stored()).map((webhook) => this.describe(webhook));
    return pageOf(all, query, ({ url, app }) => [url, app]);
  }

  async create(request: NewWebhook, caller: Caller): Promise<IssuedWebhook> {
    const [id, secret] = [randomUUID(), SECRET_PREFIX + randomBytes(32).toString('base64')];
    const webhook = { ...request, id, secret, createdAt: new Date().toISOString() };
    const data = sealJson('webhook', webhook, this.vault, this.link.client);
    const after = auditedFields(webhook);
    await this.writer.change(caller, { path: webhookPath(id), target: id }, () => ({
      ...{ action: 'webhook.create', summary: `Added a webhook to ${after.host}`, after, data },
      ops: [{ type: 'create', path: queuePath(id), data: '', acl: this.acls.private }],
    }));
    return { ...this.describe(webhook), secret };
  }

  async remove(id: string, caller: Caller): Promise<void> {
    const webhook = (await this.stored()).find((candidate) => candidate.id === id);
    if (!webhook) throw new ApiProblem('not-found', 'There is no such webhook.');
    const before = auditedFields(webhook);
    const edit = {
      action: 'webhook.delete',
      summary: `Removed a webhook to ${before.host}`,
      before,
      data: null,
    } as const;
    await this.writer.change(caller, { path: webhookPath(id), target: id }, (node) => (node ? edit : null));
    await this.link.run(() => deleteTree(this.link.client, queuePath(id)));
  }

  private async stored(): Promise<StoredWebhook[]> {
    await this.link.run(() => this.queues.sync());
    return this.queues.webhooks();
  }

  private describe({ id, url, app, maxAttempts, createdAt }: StoredWebhook): Webhook {
    return { id, url, app, maxAttempts, createdAt, queued: this.queues.queued(id), ...this.queues.status(id) };
  }
}

/** The rest of an address often is a secret of the receiver's. */
function auditedFields({ url, app, maxAttempts }: StoredWebhook): Fields {
  return { host: new URL(url).origin, app, maxAttempts };
}
