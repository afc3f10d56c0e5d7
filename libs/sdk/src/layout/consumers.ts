import type { NodeData } from '@quorate/client';
import { parseObject, sessionOf, textOr } from './json';
import { PLATFORM_ROOT } from './names';

/**
 * `<service>/<id>` below it is an ephemeral znode for each subscriber. The platform creates this root, and lets
 * subscribers create below it. They never create the root, and announce themselves once it is there.
 */
export const CONSUMERS_ROOT = `${PLATFORM_ROOT}/consumers`;

export interface ConsumerRecord {
  /** The subscribing application. */
  readonly name: string | null;
  readonly host: string | null;
  readonly pid: number | null;
}

export interface Consumer extends ConsumerRecord {
  /** The service that it subscribes to. */
  readonly service: string;
  readonly id: string;
  /** In milliseconds since 1970. */
  readonly since: number;
  readonly sessionId: string | null;
}

export function consumerPath(service: string, id: string): string {
  return `${CONSUMERS_ROOT}/${service}/${id}`;
}

export function encodeConsumer({ name, host, pid }: ConsumerRecord): string {
  return JSON.stringify({ name, host, pid });
}

export function parseConsumer(service: string, id: string, { data, stat }: NodeData): Consumer {
  const { name, host, pid } = parseObject(data) ?? {};
  return {
    service,
    id,
    name: textOr(name, null),
    host: textOr(host, null),
    pid: Number.isSafeInteger(pid) ? Number(pid) : null,
    since: stat.ctime,
    sessionId: sessionOf(stat),
  };
}
