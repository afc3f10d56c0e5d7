import type { Timer } from '@quorate/host';

class Appointment implements Timer {
  constructor(
    readonly atMs: number,
    readonly order: number,
    public action: (() => void) | null,
  ) {}

  cancel(): void {
    this.action = null;
  }

  precedes(other: Appointment): boolean {
    return this.atMs < other.atMs || (this.atMs === other.atMs && this.order < other.order);
  }
}

/** Simulated time. It runs one event at a time, and every promise chain that an event starts ends before the next. */
export class Scheduler {
  nowMs = 0;
  eventCount = 0;
  /** A hash of when each event ran. Two runs that part anywhere soon differ in it. */
  fingerprint = 0;
  private readonly heap: Appointment[] = [];
  private nextOrder = 0;
  private finish: ((error?: Error) => void) | null = null;

  at(atMs: number, action: () => void): Timer {
    const { heap } = this;
    const appointment = new Appointment(Math.max(atMs, this.nowMs), this.nextOrder++, action);
    let index = heap.length;
    for (let parent = (index - 1) >> 1; index > 0 && appointment.precedes(heap[parent]); parent = (index - 1) >> 1) {
      heap[index] = heap[parent];
      index = parent;
    }
    heap[index] = appointment;
    return appointment;
  }

  after(delayMs: number, action: () => void): Timer {
    return this.at(this.nowMs + delayMs, action);
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  /** Ends the run with an error, from code whose exceptions would otherwise reach the program under test. */
  abort(error: unknown): void {
    this.finish?.(error instanceof Error ? error : new Error(String(error)));
  }

  /** Runs events until the script ends. The script may wait for nothing but simulated events. */
  run(script: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      this.finish = (error) => {
        this.finish = null;
        if (error === undefined) resolve();
        else reject(error);
      };
      // Node runs a tick that a microtask has queued only when no microtask is left, and needs no system call for it.
      const settled = Promise.resolve();
      const stepAfterMicrotasks = (): void => process.nextTick(step);
      const step = (): void => {
        if (this.finish === null) return;
        try {
          this.runNext();
        } catch (error) {
          this.abort(error);
        }
        void settled.then(stepAfterMicrotasks);
      };
      script().then(
        () => this.finish?.(),
        (error) => this.abort(error),
      );
      void settled.then(stepAfterMicrotasks);
    });
  }

  private runNext(): void {
    let next = this.takeFirst();
    while (next.action === null) next = this.takeFirst();
    this.nowMs = next.atMs;
    this.eventCount++;
    this.fingerprint = (Math.imul(this.fingerprint, 31) + next.atMs * 1024) | 0;
    next.action();
  }

  private takeFirst(): Appointment {
    const { heap } = this;
    const first = heap[0];
    const last = heap.pop();
    if (last === undefined) throw new Error('the script is waiting, but nothing more will ever happen');
    if (last === first) return first;
    let index = 0;
    for (let child = 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && heap[child + 1].precedes(heap[child])) child++;
      if (!heap[child].precedes(last)) break;
      heap[index] = heap[child];
      index = child;
    }
    heap[index] = last;
    return first;
  }
}
