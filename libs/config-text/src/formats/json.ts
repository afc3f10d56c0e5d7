// The package's main entry loads its parts in a way that no bundler can follow.
import { printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import { nest, type Pair } from '../nesting';
import { childKey, type Source } from '../source';

const REASONS: Record<string, string | undefined> = {
  InvalidSymbol: 'Unexpected text. Keys and texts need straight double quotes',
  PropertyNameExpected: 'Expected a key in double quotes. JSON allows no comma after the last one',
  ValueExpected: 'Expected a value. JSON allows no comma after the last one',
  InvalidCommentToken: 'JSON has no comments',
  EndOfFileExpected: 'Unexpected text after the closing brace',
  UnexpectedEndOfString: 'The text has no closing quote on its line',
};

/** An object or an array that is still open. */
interface Frame {
  readonly key: string;
  readonly at: number;
  /** Where each of an object's names stands. Null for an array. */
  readonly names: Map<string, number> | null;
  size: number;
}

export function readJson(source: Source): void {
  const frames: Frame[] = [];
  let member = { key: '', at: 0 };

  const nextMember = (at: number): { key: string; at: number } => {
    const frame = frames.at(-1) ?? source.fail(at, 'Expected an object, such as {"name": "value"}');
    const index = frame.size++;
    return frame.names === null ? { key: `${frame.key}[${index}]`, at } : member;
  };
  const open = (at: number, names: Frame['names']): void => {
    frames.push({ ...(frames.length === 0 && names !== null ? member : nextMember(at)), names, size: 0 });
    source.checkDepth(frames.length, at);
  };
  const close = (): void => {
    const frame = frames.pop();
    if (frame?.size === 0 && frames.length > 0) source.add(frame.key, '', frame.at);
  };

  visit(
    source.text,
    {
      onObjectBegin: (at) => open(at, new Map()),
      onArrayBegin: (at) => open(at, null),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(name, at) {
        const { key, names } = frames[frames.length - 1];
        member = { key: childKey(key, name), at };
        if (member.key === '') source.fail(at, 'The key is empty');
        const firstAt = names?.get(name);
        if (firstAt !== undefined) source.failDuplicate(member.key, at, firstAt);
        names?.set(name, at);
      },
      onLiteralValue(value: unknown, start, length) {
        const { key, at } = nextMember(start);
        source.add(key, typeof value === 'string' ? value : source.text.slice(start, start + length), at);
      },
      onError(code, at) {
        const name = printParseErrorCode(code);
        source.failSyntax(at, REASONS[name] ?? name.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
      },
    },
    { disallowComments: true, allowEmptyContent: true },
  );
}

export function writeJson(pairs: readonly Pair[]): string {
  return `${JSON.stringify(nest(pairs), null, 2)}\n`;
}
