export const ROUND_INPUTS = 1000;

/** The errors by which a parser may refuse an input. Any other is a crash. */
type Refusals = (abstract new (...args) => Error)[];

/** The inputs of one seed, and what became of them. */
export class Round {
  inputs = 0;
  accepted = 0;
  /** How often a member stopped on purpose. */
  stops = 0;
  last: Buffer = Buffer.alloc(0);

  get goesOn(): boolean {
    return this.inputs < ROUND_INPUTS;
  }

  input(bytes: Buffer): Buffer {
    this.inputs++;
    return (this.last = bytes);
  }

  outcome(accepted: boolean): boolean {
    if (accepted) this.accepted++;
    return accepted;
  }

  /** Whether the work ended without a refusal. */
  tolerate(refusals: Refusals, work: () => unknown): boolean {
    try {
      work();
      return true;
    } catch (error) {
      return refused(error, refusals);
    }
  }

  attemptNow(refusals: Refusals, parse: () => unknown): boolean {
    return this.outcome(this.tolerate(refusals, parse));
  }

  async attempt(refusals: Refusals, parse: () => Promise<unknown>): Promise<boolean> {
    return this.outcome(
      await parse().then(
        () => true,
        (error) => refused(error, refusals),
      ),
    );
  }
}

function refused(error: unknown, refusals: Refusals): false {
  if (refusals.some((kind) => error instanceof kind)) return false;
  throw error;
}
