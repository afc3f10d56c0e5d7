import { LIMITS } from './limits';

/** Something about a file, at a place in it. It never quotes a value, which may be a secret. */
export interface Problem {
  readonly file: string | null;
  /** From 1, as is the column. Null if it concerns the whole file. */
  readonly line: number | null;
  readonly column: number | null;
  readonly reason: string;
  /** All of the above, as one line. */
  readonly message: string;
}

function problem(file: string | null, line: number | null, column: number | null, reason: string): Problem {
  const place = [file, line && `line ${line}`, column && `column ${column}`].filter(Boolean).join(', ');
  return { file, line, column, reason, message: place === '' ? reason : `${place}: ${reason}` };
}

export class ConfigTextError extends Error implements Problem {
  override readonly name = 'ConfigTextError';

  constructor(
    readonly reason: string,
    readonly file: string | null = null,
    readonly line: number | null = null,
    readonly column: number | null = null,
  ) {
    super(problem(file, line, column, reason).message);
  }
}

/** A key's value, and the offset at which the file sets it. */
export interface Entry {
  readonly value: string;
  readonly at: number;
}
export type Entries = Map<string, Entry>;

const MAX_WARNINGS = 100;

/** As in Spring, a name in brackets follows its parent without a dot. */
export function childKey(parent: string, name: string): string {
  return parent === '' || name.startsWith('[') ? parent + name : `${parent}.${name}`;
}

/** A file being read: its text, and the keys that a format's reader finds in it, held to the limits. */
export class Source {
  /** Without a byte order mark, and with "\n" for every line end. */
  readonly text: string;
  readonly documents: Entries[] = [new Map<string, Entry>()];
  readonly warnings: Problem[] = [];
  private keyCount = 0;
  private expandedLength = 0;

  constructor(
    content: string | Uint8Array,
    readonly file: string | null,
  ) {
    const isText = typeof content === 'string';
    if (content.length > LIMITS.fileBytes || (isText && new TextEncoder().encode(content).length > LIMITS.fileBytes)) {
      throw new ConfigTextError(`The file is larger than the size limit of ${LIMITS.fileBytes >> 20} MiB`, file);
    }
    const text = isText ? content : new TextDecoder().decode(content);
    this.text = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
    const damage = isText || isUtf8(content) ? this.text.indexOf('\0') : this.text.indexOf('\ufffd');
    if (damage >= 0) this.fail(damage, 'This is not UTF-8 text. Save the file as UTF-8');
  }

  fail(at: number, reason: string): never {
    throw new ConfigTextError(reason, this.file, ...this.placeOf(at));
  }

  /** A no-break space, as copied from a web page, looks like a space and is none to any parser. */
  failSyntax(at: number, reason: string): never {
    const lineStart = this.text.slice(0, at).lastIndexOf('\n') + 1;
    const index = this.text.slice(lineStart).split('\n', 1)[0].indexOf('\u00a0');
    const hint = index < 0 ? '' : `. Column ${index + 1} holds a no-break space, where a plain one may be meant`;
    this.fail(at, reason + hint);
  }

  /** In an unquoted key it would pass for indentation, or for the space before "=", and give another key. */
  checkKeySpelling(spelling: string, at: number): void {
    if (!/^\u00a0|\u00a0$/.test(spelling)) return;
    this.fail(at, 'The key starts or ends with a no-break space. Use a plain space');
  }

  warn(at: number, reason: string): void {
    if (this.warnings.length < MAX_WARNINGS) this.warnings.push(problem(this.file, ...this.placeOf(at), reason));
  }

  failDuplicate(key: string, at: number, firstAt: number): never {
    this.fail(at, `Duplicate key ${JSON.stringify(key)}: it is already set on line ${this.placeOf(firstAt)[0]}`);
  }

  checkDepth(depth: number, at: number): void {
    if (depth > LIMITS.depth) this.fail(at, `The nesting is deeper than the depth limit of ${LIMITS.depth} levels`);
  }

  get isBlank(): boolean {
    return this.text.trim() === '';
  }

  startDocument(): void {
    if (this.documents[this.documents.length - 1].size > 0) this.documents.push(new Map());
  }

  add(key: string, value: string, at: number): void {
    if (key === '') this.fail(at, 'The key is empty');
    if (key.length > LIMITS.keyLength) {
      this.fail(at, `The key is longer than the limit of ${LIMITS.keyLength} characters`);
    }
    if (/\p{Surrogate}/u.test(`${key} ${value}`)) this.fail(at, 'An escape gives only half of a Unicode character');
    this.count(key, value, at);
    const entries = this.documents[this.documents.length - 1];
    const first = entries.get(key);
    if (first !== undefined) this.failDuplicate(key, at, first.at);
    entries.set(key, { value, at });
  }

  /** Counts one more key of the result against the limits. */
  count(key: string, value: string, at: number): void {
    if (++this.keyCount > LIMITS.keys) this.fail(at, `The file has more than the limit of ${LIMITS.keys} keys`);
    this.expandedLength += key.length + value.length;
    if (this.expandedLength <= LIMITS.expandedLength) return;
    this.fail(at, `The keys and values expand to more than the size limit of ${LIMITS.expandedLength} characters`);
  }

  private placeOf(at: number): [line: number, column: number] {
    let line = 1;
    let lineStart = 0;
    for (let end = this.text.indexOf('\n'); end >= 0 && end < at; end = this.text.indexOf('\n', lineStart)) {
      line++;
      lineStart = end + 1;
    }
    return [line, at - lineStart + 1];
  }
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
