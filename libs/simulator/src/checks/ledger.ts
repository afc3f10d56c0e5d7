import { Input } from '../wire/bytes';
import { hex } from '../wire/messages';
import type { Cause, Entry } from './history';
import { SUSPECTS } from './marks';
import { Violation } from './violation';

/** The types of transaction that say something about their cause. */
const ATTACH_SESSION = 1;
const CLOSE_SESSION = 2;
const CREATE = 5;
const DELETE = 6;
const SET_DATA = 7;
const SET_CONFIG = 12;
const NO_CONNECTION = 0;

interface Line {
  readonly index: number;
  digest: number | null;
  readonly transaction: Buffer;
  readonly member: string;
}

/** One process's place in the ledger. */
export interface LedgerReader {
  /** The digest is null where a script has altered the tree on purpose. */
  applied(zxid: number, digest: number | null, transaction: Buffer, atMs: number): void;
  /** Its state is now a snapshot's, so its next entry need not follow its last. */
  jumped(): void;
}

/** The committed history: every entry that any member has ever applied. Each member must apply just that, in order. */
export class Ledger {
  readonly entries: Entry[] = [];
  private readonly lines = new Map<number, Line>();
  private readonly addresses = new Map<number, string>();
  private readonly sessionIds = new Map<number, bigint>();

  constructor(private readonly onCommit?: (entry: Entry, transaction: Buffer) => void) {}

  get lastZxid(): number {
    return this.entries.at(-1)?.zxid ?? 0;
  }

  reader(member: string): LedgerReader {
    let previous: Line | undefined;
    return {
      jumped: () => (previous = undefined),
      applied: (zxid, digest, transaction, atMs) => {
        const line = this.lines.get(zxid) ?? this.append(zxid, { member, digest, transaction }, atMs);
        if (previous !== undefined && line.index !== previous.index + 1) {
          const from = hex(this.entries[previous.index].zxid);
          const guarantee = line.index > previous.index ? 'no acknowledged write lost' : 'one history';
          throw new Violation(guarantee, `${member} went from ${from} to ${hex(zxid)}, which does not follow it`);
        }
        if (!line.transaction.equals(transaction)) {
          throw new Violation('one history', `${member} and ${line.member} applied different entries as ${hex(zxid)}`);
        }
        if (digest !== null && (line.digest ??= digest) !== digest) {
          throw new Violation('one history', `${member} and ${line.member} have different states at ${hex(zxid)}`);
        }
        previous = line;
      },
    };
  }

  private append(zxid: number, { member, digest, transaction }: Omit<Line, 'index'>, atMs: number): Line {
    if (zxid < this.lastZxid) {
      throw new Violation('one history', `${member} applied ${hex(zxid)}, which the history up to now leaves out`);
    }
    const line = { index: this.entries.length, member, digest, transaction: Buffer.from(transaction) };
    const from = new Input(line.transaction);
    this.lines.set(zxid, line);
    const [wallMs, connectionId, type] = [from.long(), from.long(), from.byte()];
    const cause = this.readCause(connectionId, type, from);
    const entry = { zxid, atMs, wallMs, cause, config: type === SET_CONFIG ? from.text() : undefined };
    this.entries.push(entry);
    this.onCommit?.(entry, transaction);
    return line;
  }

  private readCause(connectionId: number, type: number, from: Input): Cause {
    if (type === ATTACH_SESSION) {
      const [key, sessionId] = [from.long(), from.bigint(), from.text()];
      const [attached, , timeoutMs, address] = [from.long(), from.int(), from.int(), from.text()];
      this.sessionIds.set(key, sessionId);
      this.addresses.set(attached, address);
      return { kind: 'attach', address, sessionId, timeoutMs };
    }
    const address = this.addresses.get(connectionId);
    if (address !== undefined) return { kind: 'write', address };
    if (connectionId !== NO_CONNECTION) return { kind: 'nothing' };
    if (type === CLOSE_SESSION) return { kind: 'expire', sessionId: this.sessionIds.get(from.long()) ?? 0n };
    if (![CREATE, DELETE, SET_DATA].includes(type)) return { kind: 'nothing' };
    const path = from.text();
    if (type === DELETE) return { kind: path.startsWith(SUSPECTS) ? 'unmark' : 'reap', path };
    // The containers above the marks have no data.
    const why = from.text();
    return why === '' ? { kind: 'nothing' } : { kind: 'mark', path, why };
  }
}
