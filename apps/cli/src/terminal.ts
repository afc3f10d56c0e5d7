import { isUtf8 } from 'node:buffer';

/** What can move the cursor, send the terminal a command, or reorder the text around it. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** A longer cell, such as a whole document, juts out of its column and leaves the other rows as they are. */
const WIDEST_COLUMN = 80;

function escape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Other people's text, as part of one line. */
export function safeLine(text: string): string {
  return text.replace(UNSAFE, escape);
}

/** Other people's bytes, for a terminal. Lines and tabs stay, and bytes that are not text are spelled out. */
export function safeText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString().replace(UNSAFE, (found) => (/[\n\t]/.test(found) ? found : escape(found)));
  return bytes.toString('latin1').replace(/[^ -~]/g, (byte) => `\\x${Buffer.from(byte, 'latin1').toString('hex')}`);
}

/** One line. The extra escapes are JSON's own, so a parser gets the same text back. */
export function jsonLine(value: unknown): string {
  return safeLine(JSON.stringify(value));
}

export function table(rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => safeLine(String(cell))));
  const widen = (width: number, { length }: string): number =>
    length > WIDEST_COLUMN ? width : Math.max(width, length);
  const widths = (cells.at(0) ?? []).map((_, at) => cells.reduce((width, row) => widen(width, row[at]), 0));
  return cells.map((row) => row.map((cell, at) => (at === row.length - 1 ? cell : cell.padEnd(widths[at]))).join('  '));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}
