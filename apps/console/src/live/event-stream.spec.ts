import { followEvents } from './event-stream';

let sources;
let heard;
let stop;

class FakeEventSource {
  closed = false;
  constructor() {
    sources.push(this);
  }
  close() {
    this.closed = true;
  }
}

const send = (event) => sources.at(-1).onmessage({ data: JSON.stringify(event) });
const status = (connected) => send({ topic: 'status', connected });

beforeEach(() => {
  jest.useFakeTimers();
  globalThis.EventSource = FakeEventSource;
  [sources, heard] = [[], []];
  stop = followEvents({
    onState: (state) => heard.push(state),
    onChange: (event) => heard.push(event?.topic ?? 'all'),
  });
});

afterEach(() => jest.useRealTimers());

test('everything is read again when the link changes, but not at each heartbeat', () => {
  status(true);
  status(true);
  send({ topic: 'audit' });
  status(false);
  status(true);
  expect(heard).toEqual(['live', 'all', 'audit', 'no-ensemble', 'all', 'live', 'all']);
});

test.each([
  ['fails', () => sources[0].onerror()],
  ['falls silent', () => jest.advanceTimersToNextTimer()],
])('a stream that %s is reported and opened again', (_, breakStream) => {
  status(true);
  breakStream();
  jest.advanceTimersToNextTimer();
  status(true);
  expect(heard).toEqual(['live', 'all', 'no-api', 'live', 'all']);
  expect(sources.map(({ closed }) => closed)).toEqual([true, false]);
});

test('stopping ends the retries too', () => {
  sources[0].onerror();
  stop();
  expect(jest.getTimerCount()).toBe(0);
});
