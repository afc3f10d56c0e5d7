import { Xid } from '@quorate/protocol';
import { elapsedMs } from '../harness/timing';
import { checkReply, type Link } from './link';
import { framesOf, getData, setData, type Step } from './requests';

export interface Outcome {
  perSecond: number;
  /** Only of sessions that send one request at a time. */
  latenciesMs: number[];
}

/** Sends a session's requests round and round. They are encoded once, so to send is to write a slice of one buffer. */
export class Loop {
  private readonly frames;
  private sent = 0;
  private answered = 0;

  constructor(
    private readonly link: Link,
    private readonly steps: Step[],
    private readonly inFlight: number,
  ) {
    this.frames = framesOf(steps);
  }

  /** Keeps `inFlight` requests on their way while `goesOn`, then waits for their replies. Gives their number. */
  run(goesOn: (nowMs: number) => boolean, latenciesMs: number[]): Promise<number> {
    const { link, steps, inFlight, answered: answeredBefore } = this;
    const finished = new Promise<number>((resolve) => {
      let sentAtMs = 0;
      link.onFrame = (xid, error, bodyBytes) => {
        const index = this.answered++ % steps.length;
        checkReply(steps[index], index + 1, xid, error, bodyBytes);
      };
      link.onBatch = () => {
        const free = inFlight - (this.sent - this.answered);
        if (free === 0) return;
        const nowMs = performance.now();
        if (inFlight === 1 && sentAtMs > 0) latenciesMs.push(nowMs - sentAtMs);
        sentAtMs = nowMs;
        if (goesOn(nowMs)) this.send(free);
        else if (free === inFlight) resolve(this.answered - answeredBefore);
      };
      link.onBatch();
    });
    return Promise.race([finished, link.broken]);
  }

  private send(count: number): void {
    const { bytes, offsets } = this.frames;
    while (count > 0) {
      const first = this.sent % this.steps.length;
      const taken = Math.min(count, this.steps.length - first);
      this.link.write(bytes.subarray(offsets[first], offsets[first + taken]));
      this.sent += taken;
      count -= taken;
    }
  }
}

export async function runLoops(loops: Loop[], seconds: number): Promise<Outcome> {
  const latenciesMs: number[] = [];
  const startMs = performance.now();
  const goesOn = (nowMs: number): boolean => nowMs < startMs + seconds * 1000;
  const counts = await Promise.all(loops.map((loop) => loop.run(goesOn, latenciesMs)));
  const replies = counts.reduce((total, count) => total + count);
  return { perSecond: (replies * 1000) / (performance.now() - startMs), latenciesMs };
}

/** Has each of `watchers` watch a znode. Gives what times one change of it, until the last has read it again. */
export async function preparePush(writer: Link, watchers: Link[], path: string, value: Buffer) {
  const read = getData(path, value.length, true);
  const { bytes } = framesOf([read]);
  await Promise.all(watchers.map((link) => link.ask(read)));
  const broken = Promise.race(watchers.map((link) => link.broken));
  broken.catch(() => undefined);
  let waiting = 0;
  let allHaveRead: (value?: unknown) => void;
  for (const link of watchers) {
    link.onFrame = (xid, error, bodyBytes) => {
      if (xid === Xid.WatchEvent) return link.write(bytes);
      checkReply(read, 1, xid, error, bodyBytes);
      if (--waiting === 0) allHaveRead();
    };
  }
  return (): Promise<number> => {
    waiting = watchers.length;
    const everyRead = new Promise((resolve) => (allHaveRead = resolve));
    return elapsedMs(() => Promise.race([Promise.all([writer.ask(setData(path, value)), everyRead]), broken]));
  };
}
