import { randomUUID } from 'node:crypto';
import type { ConfigInstance } from '../layout/canaries';
import { type ErrorHandler, Listeners } from '../listeners';

/** This process as an instance of one app. Its config and its registration share an id, whichever comes first. */
export class OwnInstance {
  readonly listeners: Listeners<[]>;
  private described: ConfigInstance;
  private registered: ConfigInstance | undefined;
  private isIdTaken = false;

  constructor(metadata: ConfigInstance['metadata'], onError: ErrorHandler) {
    this.described = { id: randomUUID(), metadata };
    this.listeners = new Listeners(onError);
  }

  get current(): ConfigInstance {
    const { described, registered = described } = this;
    return { id: registered.id, metadata: { ...described.metadata, ...registered.metadata } };
  }

  /** For a registration that names none. Only the first gets this instance's. */
  takeId(): string {
    const id = this.isIdTaken ? randomUUID() : this.described.id;
    this.isIdTaken = true;
    return id;
  }

  describe({ id = this.described.id, metadata }: Partial<ConfigInstance>): void {
    this.described = { id, metadata: { ...this.described.metadata, ...metadata } };
    this.listeners.emit();
  }

  /** After it deregisters it stays who it was, so that it does not leave a canary while it shuts down. */
  registerAs(instance: ConfigInstance | undefined): void {
    if (instance === undefined || instance === this.registered) return;
    this.registered = instance;
    this.listeners.emit();
  }
}
