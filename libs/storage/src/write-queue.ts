import { Writer } from '@quorate/protocol';
import { beginBlock } from './blocks';

const MAX_BLOCK_BYTES = 8 << 20;
const KEPT_BLOCK_BYTES = 2 << 20;

interface Step {
  readonly work: Writer | (() => Promise<void>) | null;
  readonly callbacks: (() => void)[];
}

/**
 * Does disk work strictly in order, one step at a time. Records that arrive while a step runs gather in one block,
 * which is the group commit. After a failure nothing more is done, and nobody is called back.
 */
export class WriteQueue {
  private readonly steps: Step[] = [];
  private readonly spareBlocks: Writer[] = [];
  private running: Promise<void> | null = null;
  private current: Step | null = null;
  failed = false;

  constructor(
    private readonly writeBlock: (block: Writer) => Promise<void>,
    private readonly onFailure: (error: Error) => void,
  ) {}

  get backlogBytes(): number {
    return this.steps.reduce((sum, { work }) => sum + (work instanceof Writer ? work.length : 0), 0);
  }

  /** Where to write the next record. It goes to disk after the next call to `whenDone` or `run`. */
  block(): Writer {
    const last = this.steps.at(-1)?.work;
    if (last instanceof Writer && last.length < MAX_BLOCK_BYTES) return last;
    const work = beginBlock(this.spareBlocks.pop() ?? new Writer(4096));
    this.steps.push({ work, callbacks: [] });
    return work;
  }

  run(work: () => Promise<void>): void {
    this.steps.push({ work, callbacks: [] });
    this.start();
  }

  whenDone(callback: () => void): void {
    const last = this.steps.at(-1) ?? this.current;
    if (last === null) this.steps.push({ work: null, callbacks: [callback] });
    else last.callbacks.push(callback);
    this.start();
  }

  /** Resolves when the queue is empty, or has failed. */
  async idle(): Promise<void> {
    this.start();
    await this.running;
  }

  fail(error: Error): void {
    if (!this.failed) this.onFailure(error);
    this.failed = true;
  }

  private start(): void {
    if (this.steps.length > 0 && !this.failed) this.running ??= this.drain();
  }

  private async drain(): Promise<void> {
    try {
      for (let step = this.steps.shift(); step !== undefined && !this.failed; step = this.steps.shift()) {
        const { work, callbacks } = (this.current = step);
        await (work instanceof Writer ? this.writeBlock(work) : work?.());
        this.current = null;
        if (work instanceof Writer && this.spareBlocks.length < 2) {
          work.recycle(KEPT_BLOCK_BYTES);
          this.spareBlocks.push(work);
        }
        if (!this.failed) for (const callback of callbacks) callback();
      }
    } catch (error) {
      this.fail(error as Error);
    }
    this.running = null;
  }
}
