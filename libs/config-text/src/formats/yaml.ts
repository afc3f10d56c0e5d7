import {
  type Alias,
  Composer,
  type CST,
  Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  type Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import { LIMITS } from '../limits';
import { nest, type Pair } from '../nesting';
import { childKey, type Source } from '../source';

/** The failsafe schema takes every scalar for text. The library's own check of keys is quadratic. */
const AS_TEXT = { schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, merge: false } as const;
const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|binary|map|seq)$/;
/** Booleans, octal, binary and base-60 numbers that YAML 1.1 and 1.2 read differently. */
const DISPUTED = /^(y|n|yes|no|on|off|[-+]?(0\d+|0o[0-7]+|0b[01_]+|\d+_[\d_]*|[1-9]\d*(:[0-5]?\d)+))$/i;
const NULL = /^(~|null)$/i;
/** What some reader takes for a number, a date, a boolean or a merge. */
const LOOKS_TYPED = /^([-+.]*\d[\d_:.,+\-a-fotxz ]*|[-+]?\.(inf|nan)|true|false|<<|=|)$/i;
/** What every reader prints back as it stands. */
const CANONICAL = /^(0|-?[1-9]\d{0,14}|true|false)$/;
/** What a plain or block scalar loses or cannot hold, in some reader. */
const NEEDS_QUOTES = /[^\P{Cc}\n]|[\u2028\u2029\ufeff]|^\s|[^\S\n]$/u;

interface Member {
  readonly node: Node | null;
  readonly at: number;
  readonly isMerged: boolean;
}

const startOf = (node: Node): number => node.range?.[0] ?? 0;

export function readYaml(source: Source): void {
  const flattener = new Flattener(source);
  for (const document of new Composer(AS_TEXT).compose(tokensOf(source), true, source.text.length)) {
    const [error] = document.errors;
    if (error !== undefined) source.failSyntax(error.pos[0], error.message.replace(/: .*/s, ''));
    source.startDocument();
    flattener.addDocument(document);
  }
}

/** Stops at nesting that is too deep before the rest is parsed. The stack also holds the document and a scalar. */
function* tokensOf(source: Source): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source.text)) {
    yield* parser.next(lexeme);
    source.checkDepth(parser.stack.length - 2, parser.offset);
  }
  yield* parser.end();
}

class Flattener {
  private readonly targets = new Map<Alias, Node>();
  private expansion = 0;

  constructor(private readonly source: Source) {}

  addDocument(document: Document.Parsed): void {
    const root = document.contents;
    if (root === null || (isScalar(root) && root.value === '')) return;
    if (!isMap(root)) this.source.failSyntax(startOf(root), 'Expected keys with values, such as "name: value"');
    this.resolveAliases(document);
    this.add('', { node: root, at: 0, isMerged: false }, 1, false);
  }

  private resolveAliases(document: Document.Parsed): void {
    const { source } = this;
    const anchors = new Map<string, Node>();
    const advice = 'Put the value in quotes if it is text';
    visit(document, {
      Node: (_, node, ancestors) => {
        if (isAlias(node)) {
          const target = anchors.get(node.source) ?? source.fail(startOf(node), `The alias has no anchor. ${advice}`);
          if (ancestors.includes(target)) source.fail(startOf(node), 'The alias is within its own anchor');
          this.targets.set(node, target);
        } else if (node.tag !== undefined && !STANDARD_TAG.test(node.tag)) {
          source.fail(startOf(node), `A tag ("!") of this kind is not supported. ${advice}`);
        } else if (node.anchor !== undefined) anchors.set(node.anchor, node);
      },
    });
  }

  private resolve(node: unknown): Node | null {
    return isAlias(node) ? (this.targets.get(node) ?? null) : (node as Node | null);
  }

  private expand(at: number): void {
    if (++this.expansion <= LIMITS.aliasExpansion) return;
    this.source.fail(at, `The aliases exceed the alias expansion limit of ${LIMITS.aliasExpansion} entries`);
  }

  private add(key: string, member: Member, depth: number, withinAlias: boolean): void {
    const { at } = member;
    const isCopy = withinAlias || member.isMerged || isAlias(member.node);
    if (isCopy) this.expand(at);
    const node = this.resolve(member.node);
    if (!isMap(node) && !isSeq(node)) return this.addScalar(key, node as Scalar<string> | null, at, isCopy);
    this.source.checkDepth(depth, at);
    const members = isMap(node)
      ? [...this.membersOf(node, key, depth)]
      : (node.items as Node[]).map(
          (item, index) => [`[${index}]`, { node: item, at: startOf(item), isMerged: false }] as const,
        );
    if (members.length === 0 && depth > 1) this.source.add(key, '', at);
    // What an alias stands for is set where the alias is.
    for (const [name, child] of members) {
      this.add(childKey(key, name), isCopy ? { ...child, at } : child, depth + 1, isCopy);
    }
  }

  private addScalar(key: string, node: Scalar<string> | null, at: number, isCopy: boolean): void {
    const value = node?.value ?? '';
    this.source.add(key, value, at);
    if (node?.type !== 'PLAIN' || isCopy) return;
    const doubt = DISPUTED.test(value) ? 'YAML 1.1 and 1.2 read it differently' : 'other tools read it as null';
    if (DISPUTED.test(value) || NULL.test(value)) {
      this.source.warn(startOf(node), `The value of ${key} is kept as text, but ${doubt}. Put it in quotes`);
    }
  }

  /** A map's own members win over merged ones, and an earlier merged map over a later one. */
  private membersOf(map: YAMLMap, key: string, depth: number): Map<string, Member> {
    const source: Source = this.source;
    source.checkDepth(depth, startOf(map));
    const members = new Map<string, Member>();
    const merges: Member[] = [];
    for (const pair of map.items) {
      const at = startOf((pair.key as Node | null) ?? map);
      const name = this.resolve(pair.key);
      if (!isScalar<string>(name)) source.fail(at, 'A key must be text. Put a value that starts with "{" in quotes');
      if (name.type === 'PLAIN') source.checkKeySpelling(name.value, at);
      const member = { node: pair.value as Node | null, at, isMerged: false };
      const isMerge = name.value === '<<' && name.type === 'PLAIN';
      const first = isMerge ? merges[0] : members.get(name.value);
      if (first !== undefined) source.failDuplicate(childKey(key, name.value), at, first.at);
      if (name.value === '' && key === '') source.fail(at, 'The key is empty');
      if (isMerge) merges.push(member);
      else members.set(name.value, member);
    }
    for (const { node, at } of merges) {
      const merged = this.resolve(node);
      for (const item of isSeq(merged) ? merged.items : [merged]) {
        const other = this.resolve(item);
        if (!isMap(other)) source.fail(at, 'The merge key "<<" takes a map, or a list of maps');
        this.expand(at);
        for (const [name, member] of this.membersOf(other, key, depth + 1)) {
          this.expand(at);
          if (!members.has(name)) members.set(name, { node: member.node, at, isMerged: true });
        }
      }
    }
    return members;
  }
}

/** Quotes whatever another reader would retype, so that the file means the same everywhere. */
export function writeYaml(pairs: readonly Pair[]): string {
  if (pairs.length === 0) return '';
  const document = new Document(nest(pairs), { ...AS_TEXT, aliasDuplicateObjects: false });
  visit(document, {
    Scalar(role, node) {
      const text = node.value as string;
      const looksTyped = !CANONICAL.test(text) && [LOOKS_TYPED, DISPUTED, NULL].some((form) => form.test(text));
      if (looksTyped || NEEDS_QUOTES.test(text) || (role === 'key' && text.includes('\n'))) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true });
}
