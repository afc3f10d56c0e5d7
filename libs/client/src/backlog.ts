import { type ClientErrorCode, requestError } from './errors';
import { Queue } from './queue';
import type { Request } from './request';

/** A read that ends every connection that it is sent on must not do so for ever. */
const MAX_TIMES_SENT = 4;

/** The requests that wait for a connection, or for room on it. */
export class Backlog {
  private readonly waiting = new Queue<Request>();
  private readonly onEmpty: (() => void)[] = [];

  get length(): number {
    return this.waiting.length;
  }

  push(request: Request): void {
    this.waiting.push(request);
  }

  shift(): Request | undefined {
    const request = this.waiting.shift();
    this.announceIfEmpty();
    return request;
  }

  emptied(): Promise<void> {
    return this.length === 0 ? Promise.resolve() : new Promise((resolve) => this.onEmpty.push(resolve));
  }

  /**
   * Decides the fate of requests whose connection broke. A write is never sent twice. To keep the session's order,
   * one whose outcome is unknown takes two more kinds with it: earlier reads, which could now see its effect, and
   * later writes, which could be applied without it. Every other request waits for the next connection.
   */
  takeBack(unanswered: Request[], reason: string): void {
    const lastWrite = unanswered.findLastIndex(({ call }) => call.isWrite);
    [...unanswered, ...this.waiting.takeAll()].forEach((request, position) => {
      const outOfOrder = position <= lastWrite || (lastWrite >= 0 && request.call.isWrite);
      if (outOfOrder || request.timesSent >= MAX_TIMES_SENT) abandon(request, 'ConnectionLoss', reason);
      else this.waiting.push(request);
    });
    this.announceIfEmpty();
  }

  rejectAll(unanswered: Request[], code: ClientErrorCode, reason: string): void {
    for (const request of [...unanswered, ...this.waiting.takeAll()]) abandon(request, code, reason);
    this.announceIfEmpty();
  }

  private announceIfEmpty(): void {
    if (this.onEmpty.length === 0 || this.length > 0) return;
    for (const resolve of this.onEmpty.splice(0)) resolve();
  }
}

function abandon(request: Request, code: ClientErrorCode, reason: string): void {
  const outcome = request.call.isWrite && request.timesSent > 0 ? 'unknown' : 'failed';
  request.reject(requestError(request.call, code, reason, { outcome }));
}
