import { inspect } from 'node:util';

/** The promises that a run is held to. */
export type Guarantee =
  | 'one history'
  | 'no acknowledged write lost'
  | 'durable before committed'
  | 'linearizable writes'
  | 'true reads'
  | 'session order'
  | 'watches'
  | 'session lifetime'
  | 'true outcomes'
  | 'one holder'
  | 'true marks'
  | 'members keep running'
  | 'progress'
  | 'enough traffic';

export class Violation extends Error {
  override readonly name = 'Violation';

  constructor(
    readonly guarantee: Guarantee,
    detail: string,
  ) {
    super(`${guarantee}: ${detail}`);
  }
}

/** A value on one line, for a message. */
export function show(value: unknown): string {
  return inspect(value, { depth: 5, breakLength: Infinity, compact: true, maxStringLength: 40 });
}
