import type { NodeData } from '@quorate/client';
import { isWeight } from './instances';
import { parseObject, textOr, timeOr } from './json';
import { PLATFORM_ROOT } from './names';

// What the platform says about instances, at `<root>/<service>/<id>`. Only it writes there, and subscribers read.

export const OVERRIDES_ROOT = `${PLATFORM_ROOT}/overrides`;
export const FAILED_CHECKS_ROOT = `${PLATFORM_ROOT}/failed-checks`;

/** An operator's decision. It is kept by instance id, so it outlives the registration and no newcomer inherits it. */
export interface Override {
  readonly drained: boolean;
  /** Null leaves the instance its own weight. */
  readonly weight: number | null;
  readonly reason: string;
  /** Who decided. */
  readonly by: string | null;
  /** In milliseconds since 1970. */
  readonly at: number;
}

/** Exists only while a check fails. It does not count against an instance that has since moved elsewhere. */
export interface FailedCheck {
  readonly address: string;
  readonly port: number;
  readonly reason: string;
  /** In milliseconds since 1970. */
  readonly at: number;
}

export function overridePath(service: string, id: string): string {
  return `${OVERRIDES_ROOT}/${service}/${id}`;
}

export function failedCheckPath(service: string, id: string): string {
  return `${FAILED_CHECKS_ROOT}/${service}/${id}`;
}

export function encodeOverride({ drained, weight, reason, by, at }: Override): string {
  return JSON.stringify({ drained, weight, reason, by, at });
}

export function encodeFailedCheck({ address, port, reason, at }: FailedCheck): string {
  return JSON.stringify({ address, port, reason, at });
}

export function parseOverride({ data, stat }: NodeData): Override {
  const { drained, weight, reason, by, at } = parseObject(data) ?? {};
  return {
    drained: drained === true,
    weight: isWeight(weight) ? weight : null,
    reason: textOr(reason, ''),
    by: textOr(by, null),
    at: timeOr(at, stat.mtime),
  };
}

export function parseFailedCheck({ data, stat }: NodeData): FailedCheck {
  const { address, port, reason, at } = parseObject(data) ?? {};
  return { address: textOr(address, ''), port: Number(port), reason: textOr(reason, ''), at: timeOr(at, stat.mtime) };
}
