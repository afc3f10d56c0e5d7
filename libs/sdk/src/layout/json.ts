import { hex, type Stat } from '@quorate/client';

const utf8 = new TextDecoder();

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The JSON object that a znode holds, or null: anybody may have written it. */
export function parseObject(data: Buffer): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(utf8.decode(data));
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

const LATEST_DATE_MS = 8.64e15;

/** The value, if it is a time in milliseconds that a Date can hold. */
export function timeOr(value: unknown, fallback: number): number {
  return typeof value === 'number' && value > 0 && value <= LATEST_DATE_MS ? value : fallback;
}

export function textOr<Fallback>(value: unknown, fallback: Fallback): string | Fallback {
  return typeof value === 'string' && value !== '' ? value : fallback;
}

/** The session that owns a znode, in hex; null if it is persistent. */
export function sessionOf({ ephemeralOwner }: Stat): string | null {
  return ephemeralOwner === 0n ? null : hex(ephemeralOwner);
}

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** The members of an object that are text. */
export function textsByName(value: unknown): Record<string, string> {
  const members = Object.entries(isObject(value) ? value : {});
  return Object.fromEntries(members.filter((member): member is [string, string] => typeof member[1] === 'string'));
}
