import { NO_BYTES } from '@quorate/protocol';
import type { Clients } from '../clients/clients';
import type { Connection } from '../clients/connection';

/** A slice takes well under a millisecond, and the requests of other connections go between slices. */
const SLICE_PIECES = 1024;
/** A socket reports that it has drained only after holding this much. */
const SLICE_BYTES = 64 << 10;

/** Text that is made as it is sent. Long work that has nothing to show yet yields empty pieces. */
export type Text = Iterable<string>;

export interface Command {
  /** How many bytes follow the word. */
  readonly argumentBytes?: number;
  answer(argument: Buffer): Text | Promise<Text>;
}

/** Sends the answer to a four-letter word a slice per turn, no faster than it is read, and then closes. */
export class WordReply {
  private argument: Buffer | null = NO_BYTES;
  private pieces: Iterator<string> | null = null;
  private awaitingDrain = false;

  constructor(
    private readonly command: Command,
    private readonly connection: Connection,
    private readonly clients: Clients,
  ) {
    // `echo mntr | nc` finishes sending before it reads.
    connection.socket.stayWritable?.();
  }

  onData(chunk: Buffer): void {
    if (this.argument === null) return;
    const argument = (this.argument = Buffer.concat([this.argument, chunk]));
    if (argument.length < (this.command.argumentBytes ?? 0)) return;
    this.argument = null;
    const text = this.command.answer(argument);
    if (!(text instanceof Promise)) return this.begin(text);
    text.then(
      (ready) => this.clients.loop.guard(() => this.begin(ready)),
      (error: Error) => this.clients.loop.guard(() => this.begin([`${error.message}\n`])),
    );
  }

  onDrain(): void {
    if (this.awaitingDrain) this.sendNextTurn();
  }

  private begin(text: Text): void {
    this.pieces = text[Symbol.iterator]();
    this.sendSlice();
  }

  private sendSlice(): void {
    const { connection, clients } = this;
    if (!connection.isGreeting) return;
    let slice = '';
    let done = false;
    for (let count = 0; count < SLICE_PIECES && slice.length < SLICE_BYTES && !done; count++) {
      const piece = this.pieces!.next();
      if (piece.done === true) done = true;
      else slice += piece.value;
    }
    if (slice !== '') connection.socket.write(Buffer.from(slice));
    // A reader that stops is dropped by the same deadline as a client that never greets.
    connection.lastHeardMs = clients.clock.monotonicMs();
    this.awaitingDrain = connection.socket.unsentBytes >= SLICE_BYTES;
    if (done) connection.close();
    else if (!this.awaitingDrain) this.sendNextTurn();
  }

  private sendNextTurn(): void {
    const { clock, loop } = this.clients;
    this.awaitingDrain = false;
    clock.endOfTurn(() => loop.guard(() => this.sendSlice()));
  }
}
