import { pathProblem } from '@quorate/client';

export const SERVICES_ROOT = '/services';
export const DUBBO_ROOT = '/dubbo';
export const CONFIG_ROOT = '/config';
export const SECRETS_ROOT = '/secrets';
export const PLATFORM_ROOT = '/quorate';
/** `<context>` below each is one znode, while that context has a canary: its plain part, and its secret values. */
export const CANARIES_ROOT = `${PLATFORM_ROOT}/canaries`;
export const CANARY_SECRETS_ROOT = `${PLATFORM_ROOT}/canary-secrets`;
/** `<app>/<id>` below it is an ephemeral znode for each listener. The platform creates the root, and listeners the rest. */
export const ACKS_ROOT = `${PLATFORM_ROOT}/acks`;

/** Why this text cannot be the name of a service, an instance, an app or a profile, or null if it can. */
export function nameProblem(name: string): string | null {
  if (typeof name !== 'string' || name === '') return 'it is empty';
  if (name.includes('/')) return 'it cannot hold "/"';
  if (name === '.' || name === '..') return 'it cannot be "." or ".."';
  if (name !== name.trim()) return 'it starts or ends with white space';
  return pathProblem(`/${name}`);
}

/** Throws unless `problem` is null. */
export function assertValid(what: string, value: unknown, problem: string | null): void {
  if (problem === null) return;
  throw new TypeError(
    `Invalid ${what} ${typeof value === 'string' ? JSON.stringify(value) : String(value)}: ${problem}`,
  );
}

/** Throws unless the option is absent, or a time that a timer can wait. */
export function assertDelay(what: string, value: number | undefined, leastMs = 0): void {
  const isDelay = value === undefined || (Number.isInteger(value) && value >= leastMs && value < 2 ** 31);
  assertValid(what, value, isDelay ? null : `it must be a whole number of milliseconds, at least ${leastMs}`);
}

/** What a znode name cannot hold, and a "%" that would read as an escape. Emoji are forbidden too. */
// eslint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /[\u0000-\u001f/\u007f-\u009f\ue000-\uf8ff\ufff0-\u{10ffff}]|%(?=[0-9A-F]{2})/gu;
const ESCAPES = /(%[0-9A-F]{2})+/g;

/** Percent-encodes only what must be, so that other readers of the tree see nearly every name unchanged. */
export function escapeName(text: string): string {
  if (text === '.' || text === '..') return text.replaceAll('.', '%2E');
  return text.replace(NEEDS_ESCAPE, encodeURIComponent);
}

/** A name that {@link escapeName} would not have written, such as `a%20b`, stands for itself. */
export function unescapeName(name: string): string {
  if (!name.includes('%')) return name;
  const text = name.replace(ESCAPES, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  return escapeName(text) === name ? text : name;
}
