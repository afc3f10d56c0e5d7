import { stringify } from 'smol-toml';
import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { nest, type Pair } from '../nesting';
import { childKey, type Source } from '../source';

const DEEP_LINE = /^(?:[^[{\n]*[[{]){64}/m;

/** This parser keeps each value's place and spelling, which those that give plain objects lose. */
export function readToml(source: Source): void {
  for (const node of parse(source).body[0].body) {
    if (node.type === 'TOMLKeyValue') addPair(source, '', node, 1);
    else addTable(source, node);
  }
}

function parse(source: Source): AST.TOMLProgram {
  try {
    return parseTOML(source.text, { tomlVersion: '1.1' });
  } catch (error) {
    // The parser recurses, and runs out of stack thousands of levels past the limit.
    if (error instanceof RangeError) source.checkDepth(Infinity, Math.max(0, source.text.search(DEEP_LINE)));
    if (!(error instanceof ParseError)) throw error;
    return source.failSyntax(error.index, error.message.replace(/^Defining a key multiple times.*/, 'Duplicate key'));
  }
}

function addTable(source: Source, { resolvedKey, body, range }: AST.TOMLTable): void {
  source.checkDepth(resolvedKey.length + 1, range[0]);
  const key = resolvedKey.map((name) => (typeof name === 'number' ? `[${name}]` : name)).reduce(childKey, '');
  for (const pair of body) addPair(source, key, pair, resolvedKey.length + 1);
}

function addPair(source: Source, parent: string, { key, value, range }: AST.TOMLKeyValue, depth: number): void {
  const names = key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
  source.checkDepth(depth + names.length - 1, range[0]);
  addValue(source, names.reduce(childKey, parent), value, range[0], depth + names.length);
}

function addValue(source: Source, key: string, node: AST.TOMLContentNode, at: number, depth: number): void {
  if (node.type === 'TOMLValue') {
    return source.add(key, node.kind === 'string' ? node.value : source.text.slice(...node.range), at);
  }
  source.checkDepth(depth, at);
  if (node.type === 'TOMLArray') {
    node.elements.forEach((item, index) => addValue(source, `${key}[${index}]`, item, item.range[0], depth + 1));
  } else for (const pair of node.body) addPair(source, key, pair, depth);
  if ((node.type === 'TOMLArray' ? node.elements : node.body).length === 0) source.add(key, '', at);
}

export function writeToml(pairs: readonly Pair[]): string {
  return pairs.length === 0 ? '' : `${stringify(nest(pairs)).trimEnd()}\n`;
}
