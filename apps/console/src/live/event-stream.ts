import type { LiveEvent } from '@quorate/contract';
import { apiUrl } from '../api/http';
import type { ChangeEvent } from './refresh';

export type StreamState = 'connecting' | 'live' | 'no-ensemble' | 'no-api';

export interface StreamListener {
  onState(state: StreamState): void;
  /** Without an event, anything may have changed. */
  onChange(event?: ChangeEvent): void;
}

const RETRY_MS = 1000;

/** The API speaks every 15 seconds, so a longer silence is a connection that died without a word. */
const SILENCE_MS = 35_000;

/** It also speaks as soon as the stream opens, unless a proxy holds the stream back. */
const GREETING_MS = 10_000;

/** Follows the API's events until the returned function is called. */
export function followEvents(listener: StreamListener): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function close(): void {
    source?.close();
    clearTimeout(timer);
  }

  // EventSource retries by itself only after some failures: not, for one, after a proxy's 502.
  function fail(): void {
    close();
    listener.onState('no-api');
    timer = setTimeout(open, RETRY_MS);
  }

  function expectMessage(withinMs: number): void {
    clearTimeout(timer);
    timer = setTimeout(fail, withinMs);
  }

  function open(): void {
    let wasConnected: boolean | undefined;
    source = new EventSource(apiUrl('/events'));
    source.onerror = fail;
    source.onmessage = ({ data }: MessageEvent<string>) => {
      expectMessage(SILENCE_MS);
      const event = JSON.parse(data) as LiveEvent;
      if (event.topic !== 'status') return listener.onChange(event);
      if (event.connected === wasConnected) return;
      wasConnected = event.connected;
      listener.onState(event.connected ? 'live' : 'no-ensemble');
      listener.onChange();
    };
    expectMessage(GREETING_MS);
  }

  open();
  return close;
}
