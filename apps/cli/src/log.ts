// The log of a command that keeps running. It goes to standard error: as text on a terminal, and as JSON elsewhere.
import { isatty } from 'node:tty';
import type { Logger } from 'pino';
import { safeLine } from './terminal';

export const LOG_LEVELS = ['info', 'warn', 'error'] as const;
export const LOG_FORMATS = ['auto', 'text', 'json'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogFlags {
  logLevel: LogLevel;
  logFormat: (typeof LOG_FORMATS)[number];
}

let threshold = 0;
let asJson = false;
let logger: Logger | undefined;
/** Entries from before {@link openLog} has loaded pino. */
const waiting: Parameters<typeof writeJson>[] = [];

export function configureLog({ logLevel, logFormat }: LogFlags): void {
  threshold = LOG_LEVELS.indexOf(logLevel);
  asJson = logFormat === 'auto' ? !isatty(2) : logFormat === 'json';
}

/** Until this has resolved, JSON entries wait. So a command can begin its work before it pays for the library. */
export async function openLog(): Promise<void> {
  if (!asJson) return;
  const { default: pino } = await import('pino');
  // Unlike pino's own destination, the console survives a full disk and a reader that has gone.
  const destination = { write: (line: string): void => console.error(safeLine(line.trimEnd())) };
  logger ??= pino({ timestamp: false, formatters: { level: (level) => ({ level }) } }, destination);
  for (const entry of waiting.splice(0)) writeJson(...entry);
}

/** Messages quote names that clients chose, so control characters are spelled out. Only JSON has the fields. */
export function printLog(level: LogLevel, message: string, fields?: object): void {
  if (LOG_LEVELS.indexOf(level) < threshold) return;
  const time = new Date().toISOString();
  if (asJson) writeJson(level, { time, ...fields }, message);
  else console.error(`${time} ${level.padEnd(5)} ${safeLine(message)}`);
}

function writeJson(level: LogLevel, fields: object, message: string): void {
  if (logger === undefined) waiting.push([level, fields, message]);
  else logger[level](fields, message);
}

/** What ends a running command is the last entry of its log. */
export async function exitWithFailure({ message }: Error): Promise<never> {
  printLog('error', message);
  await openLog();
  process.exit(1);
}
