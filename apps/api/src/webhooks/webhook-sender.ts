import { Inject, Injectable } from '@nestjs/common';
import type { NodeData, WriteOp } from '@quorate/client';
import { setTimeout as pause } from 'node:timers/promises';
import { AddressGuard } from '../checks/address-guard';
import { OPTIONS, type ApiOptions } from '../options';
import { EnsembleLink } from '../platform/ensemble-link';
import { Leadership } from '../platform/leadership';
import { ignoring } from '../platform/private-nodes';
import { callWebhook } from './webhook-call';
import { queuePath, WebhookQueues, type DeliveryStatus, type StoredWebhook } from './webhook-queues';

const FIRST_PAUSE_MS = 1000;
/** A call this old gets one attempt at most, which bounds the queue of a receiver that stays down. */
const MAX_AGE_MS = 60 * 60 * 1000;

/** On the leading copy of the API, makes each webhook's calls in order. One may be repeated after a crash. */
@Injectable()
export class WebhookSender {
  private readonly guard = new AddressGuard();
  private readonly draining = new Set<string>();
  private term = AbortSignal.abort();

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly link: EnsembleLink,
    private readonly queues: WebhookQueues,
    leadership: Leadership,
  ) {
    queues.onChange(() => this.drainAll());
    leadership.whileLeading((term) => {
      this.term = term;
      this.drainAll();
    });
  }

  private drainAll(): void {
    if (this.term.aborted) return;
    for (const webhook of this.queues.webhooks()) {
      if (!this.draining.has(webhook.id) && this.queues.queued(webhook.id) > 0) void this.drain(webhook, this.term);
    }
  }

  private async drain(webhook: StoredWebhook, term: AbortSignal): Promise<void> {
    this.draining.add(webhook.id);
    try {
      await this.link.run(() => this.queues.sync());
      for (const [path, call] of this.queues.calls(webhook.id)) await this.deliver(webhook, path, call, term);
    } catch (error) {
      if (!term.aborted) this.options.log('warn', `Cannot call a webhook, and will retry: ${(error as Error).message}`);
      await pause(FIRST_PAUSE_MS, undefined, { signal: term }).catch(() => undefined);
    }
    this.draining.delete(webhook.id);
    this.drainAll();
  }

  private async deliver(webhook: StoredWebhook, path: string, call: NodeData, term: AbortSignal): Promise<void> {
    for (let attempt = 1; this.queues.has(webhook.id); attempt++) {
      const failure = await callWebhook(this.guard, webhook, call.data, term);
      term.throwIfAborted();
      const givesUp = failure !== null && (attempt >= webhook.maxAttempts || Date.now() - call.stat.ctime > MAX_AGE_MS);
      const isOver = failure === null || givesUp;
      const status: DeliveryStatus = {
        abandoned: this.queues.status(webhook.id).abandoned + Number(givesUp),
        lastAttempt: { time: new Date().toISOString(), failure },
      };
      const ops: WriteOp[] = [{ type: 'setData', path: queuePath(webhook.id), data: JSON.stringify(status) }];
      if (isOver) ops.push({ type: 'delete', path });
      await this.link.run(() =>
        this.link.client
          .multi(ops)
          .catch(ignoring('NoNode'))
          .then(() => this.queues.sync()),
      );
      if (givesUp) this.options.log('warn', `Gave up a call to ${new URL(webhook.url).origin}. ${failure}.`);
      if (isOver) return;
      await pause(FIRST_PAUSE_MS * 2 ** (attempt - 1), undefined, { signal: term });
    }
  }
}
