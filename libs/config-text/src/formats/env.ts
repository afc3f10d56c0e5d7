import { parse } from 'dotenv';
import type { Pair } from '../nesting';
import type { Source } from '../source';

const BLANK_OR_COMMENT = /[^\S\n]*(?:#[^\n]*)?(?:\n|$)/y;
const KEY = /([^\S\n]*(?:export[ \t]+(?![ \t=]))?)("(?:\\[^]|[^"\\])*"[ \t]*|[^=\n]*)=/y;
const SPACE = /[ \t]*/y;
const QUOTED = /"(?:\\[^]|[^"\\])*"|'[^']*'|`[^`]*`/y;
const BARE = /[^#\n]*/y;

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r', '\0': '\\u0000' };
const ESCAPE = /\\(?:[\\"nr]|u0000)/g;
/** The escapes that dotenv leaves as they stand, though without them some values could not be written. */
const BEYOND_DOTENV = /\\(?:[\\"]|u0000)/;

/**
 * dotenv decodes the values. It passes over a line that it cannot read, a duplicate, and a key such as `hosts[0]`,
 * all in silence. So the assignments are found here, and it gets one value at a time.
 */
export function readEnv(source: Source): void {
  const { text } = source;
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    return match;
  };

  while (at < text.length) {
    if (take(BLANK_OR_COMMENT)) continue;
    const { 1: lead, 2: name, index } = take(KEY) ?? source.fail(at, 'Expected KEY=value');
    take(SPACE);
    const isQuoted = /["'`]/.test(text.charAt(at));
    const [spelling] = take(isQuoted ? QUOTED : BARE) ?? source.fail(at, 'The quote is never closed');
    if (!isQuoted && text[at] === '#' && /\S/.test(text[at - 1])) {
      source.fail(at, 'Tools differ on whether this "#" starts a comment. Quote the value, or put a space before "#"');
    }
    if (!take(BLANK_OR_COMMENT)) source.fail(at, 'Unexpected text after the closing quote');
    const key = name.trim();
    source.add(/^".*"$/s.test(key) ? decode(key) : key, decode(spelling), index + lead.length);
  }
}

function decode(spelling: string): string {
  if (spelling.startsWith('"') && BEYOND_DOTENV.test(spelling)) {
    return spelling.slice(1, -1).replace(ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string);
  }
  return parse(`VALUE=${spelling}`).VALUE;
}

export function writeEnv(pairs: readonly Pair[]): string {
  const spellKey = (key: string): string => (/^[^\s"#=\0]+$/.test(key) ? key : escaped(key));
  return pairs.map(([key, value]) => `${spellKey(key)}=${spellValue(value)}\n`).join('');
}

/** Single quotes mean the same to dotenv, Compose and a shell, and none of them expands a `$` within. */
function spellValue(value: string): string {
  if (/^[\w.,:/@%+=-]*$/.test(value)) return value;
  return /['\r\0]|\\$/.test(value) ? escaped(value) : `'${value}'`;
}

function escaped(text: string): string {
  return `"${text.replace(/[\\"\n\r\0]/g, (character) => ESCAPES[character])}"`;
}
