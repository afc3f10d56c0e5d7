import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { type Client, Presence } from '@quorate/client';
import { consumerPath, CONSUMERS_ROOT, encodeConsumer } from './layout/consumers';
import type { ErrorHandler } from './listeners';

/** Shows this process as a consumer of the services that it discovers. Nothing waits for that, or depends on it. */
export class Subscriptions {
  private readonly id = randomUUID();
  private readonly entries: Presence[] = [];

  constructor(
    private readonly client: Client,
    private name: string | undefined,
    private readonly onError: ErrorHandler,
  ) {}

  announce(service: string): void {
    const onError = (cause: Error): void =>
      this.onError(new Error(`This process is not shown as a consumer of ${service}: ${cause.message}`, { cause }));
    const entry = new Presence(this.client, consumerPath(service, this.id), this.record(), {
      within: CONSUMERS_ROOT,
      onError,
    });
    this.entries.push(entry);
    entry.startInBackground();
  }

  /** A process without a name takes that of the first service that it registers. */
  suggestName(name: string): void {
    if (this.name !== undefined) return;
    this.name = name;
    // An entry that cannot be written has said so itself.
    for (const entry of this.entries) entry.setData(this.record()).catch(() => undefined);
  }

  private record(): string {
    const name = this.name ?? process.env.npm_package_name ?? basename(process.argv[1] ?? process.title);
    return encodeConsumer({ name, host: hostname(), pid: process.pid });
  }
}
