import type { LiveEvent } from '@quorate/contract';
import { apiUrl } from '../api/http';
import type { ChangeEvent } from './refresh';

export type LinkState = 'connecting' | 'live' | 'no-ensemble' | 'no-api';

export interface StreamListener {
  onState(state: LinkState): void;
  /** Without an event, anything may have changed. */
  onChange(event?: ChangeEvent): void;
}

const RETRY_MS = 1000;

/** The API speaks every 15 seconds, so a longer silence is a connection that died without a word. */
const SILENCE_MS = 35_000;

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

  function expectMessage(): void {
    clearTimeout(timer);
    timer = setTimeout(fail, SILENCE_MS);
  }

  function open(): void {
    let wasConnected: boolean | undefined;
    source = new EventSource(apiUrl('/events'));
    source.onerror = fail;
    source.onmessage = ({ data }: MessageEvent<string>) => {
      expectMessage();
      const event = JSON.parse(data) as LiveEvent;
      if (event.topic !== 'status') return listener.onChange(event);
      if (event.connected === wasConnected) return;
      wasConnected = event.connected;
      listener.onState(event.connected ? 'live' : 'no-ensemble');
      listener.onChange();
    };
    expectMessage();
  }

  open();
  return close;
}
