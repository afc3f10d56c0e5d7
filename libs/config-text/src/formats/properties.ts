import { Pair as PairNode, parseLines, stringify } from 'dot-properties';
import type { Pair } from '../nesting';
import type { Source } from '../source';

const ESCAPE = /\\(?:(u(?![0-9a-fA-F]{4}))|.)/gs;
/** Spring Boot's line between two documents. */
const SEPARATOR = /^[#!]---\s*$/;

export function readProperties(source: Source): void {
  const { text } = source;
  for (const node of parseLines(text, true)) {
    const [start] = node.range;
    const line = text.slice(start, node.range.at(-1));
    if (SEPARATOR.test(line) && (start === 0 || text[start - 1] === '\n')) source.startDocument();
    if (!(node instanceof PairNode)) continue;
    // Java refuses these, where the library would drop the backslash.
    for (const { 1: malformed, index } of line.matchAll(ESCAPE)) {
      if (malformed) source.fail(start + index, 'Malformed \\uXXXX escape. Write a backslash as \\\\');
    }
    source.checkKeySpelling(text.slice(start, node.range[1]), start);
    if (/^"[^"]*"$/.test(node.value)) source.warn(start, `The quotes are part of the value of ${node.key}, as in Java`);
    source.add(node.key, node.value, start);
  }
}

export function writeProperties(pairs: readonly Pair[]): string {
  if (pairs.length === 0) return '';
  const text = stringify(pairs, { keySep: '=', latin1: false, lineWidth: null });
  return `${text.replaceAll('\ufeff', '\\ufeff').replaceAll('\u00a0', '\\u00a0')}\n`;
}
