import { hex } from '../wire/messages';
import type { Volume } from '../world/volume';
import { Violation } from './violation';

export interface Keeper {
  readonly machine: { readonly volume: Volume };
  /** A fault has taken synced data from it, which is not the server's doing. */
  readonly damaged: boolean;
}

/**
 * Call when an entry is first applied. A power cut of every machine at that moment must leave it with a majority, so
 * this finds an early acknowledgement without having to wait for the crash that would expose it.
 */
export function checkDurable(zxid: number, transaction: Buffer, voters: readonly Keeper[]): void {
  const keepers = voters.filter(({ machine, damaged }) => damaged || machine.volume.holdsDurably(transaction));
  if (2 * keepers.length > voters.length) return;
  const detail = `${hex(zxid)} was committed when ${keepers.length} of ${voters.length} voters had it on stable storage`;
  throw new Violation('durable before committed', detail);
}
