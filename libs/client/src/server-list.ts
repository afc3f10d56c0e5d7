import { type Address, formatAddress, type Random } from '@quorate/host';

const FIRST_BACKOFF_MS = 10;
const MAX_BACKOFF_MS = 1000;

/** Which server to try next, and when. The order is shuffled, so that clients spread over the ensemble. */
export class ServerList {
  private readonly addresses: Address[] = [];
  private readonly failures = new Map<string, string>();
  private position = -1;
  private failuresInARow = 0;

  constructor(
    addresses: readonly Address[],
    private readonly random: Random,
  ) {
    for (const address of addresses) {
      this.addresses.splice(Math.floor(random.fraction() * (this.addresses.length + 1)), 0, address);
    }
  }

  get size(): number {
    return this.addresses.length;
  }

  next(): Address {
    this.position = (this.position + 1) % this.size;
    return this.addresses[this.position];
  }

  /** Makes this server the next to be tried. */
  prefer(address: Address): void {
    this.position = this.addresses.indexOf(address) - 1;
    this.succeeded();
  }

  except(address: Address): Address[] {
    return this.addresses.filter((other) => other !== address);
  }

  /** The current server has answered a request. A handshake alone does not count: it could be dropped each time. */
  succeeded(): void {
    if (this.failuresInARow === 0) return;
    this.failuresInARow = 0;
    this.failures.clear();
  }

  /** Returns how long to wait: not at all until every server has failed, then longer after each round. */
  failed(reason: string, limitMs: number): number {
    this.failures.set(formatAddress(this.addresses[this.position]), reason);
    const rounds = ++this.failuresInARow / this.size;
    if (!Number.isInteger(rounds)) return 0;
    return Math.min(FIRST_BACKOFF_MS * 2 ** (rounds - 1), MAX_BACKOFF_MS, limitMs) * (0.5 + this.random.fraction() / 2);
  }

  /** Each server, and what went wrong with it. */
  describe(): string {
    const names = this.addresses.map(formatAddress).sort();
    return names.map((name) => `${name} (${this.failures.get(name) ?? 'no answer'})`).join(', ');
  }
}
