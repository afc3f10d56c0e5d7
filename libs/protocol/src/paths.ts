import { SLASH, type Span } from './span';

const DOT = 0x2e;

/** ZooKeeper's rule is about UTF-16 units, so it excludes emoji, and U+FFFD, which malformed UTF-8 decodes to. */
// eslint-disable-next-line no-control-regex
const FORBIDDEN_CHARACTER = /[\u0000-\u001f\u007f-\u009f\ud800-\uf8ff\ufff0-\uffff]/;
const BAD_SEGMENT = /\/\.{0,2}(\/|$)/;

/** Why ZooKeeper would refuse this path, or null if it is valid. */
export function pathProblem(path: string): string | null {
  if (!path.startsWith('/')) return 'it must start with "/"';
  if (path !== '/' && BAD_SEGMENT.test(path)) return 'it has an empty, "." or ".." segment';
  const at = path.search(FORBIDDEN_CHARACTER);
  if (at < 0) return null;
  const codePoint = (path.codePointAt(at) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return `a znode name cannot hold the character U+${codePoint}`;
}

/** {@link pathProblem} for encoded paths. Plain ASCII paths, which most are, pass without being decoded. */
export function isValidPath(path: Span): boolean {
  const { bytes } = path.memory;
  const end = path.start + path.length;
  if (path.length <= 0 || bytes[path.start] !== SLASH) return false;
  let previous = SLASH;
  for (let at = path.start + 1; at < end; at++) {
    const byte = bytes[at];
    const plain = byte > SLASH ? byte < 0x7f : byte >= 0x20 && (previous !== SLASH || byte < DOT);
    if (!plain) return pathProblem(path.text()) === null;
    previous = byte;
  }
  return previous !== SLASH || path.length === 1;
}

/** Points `into` at the parent of an absolute path: the text before its last "/", or the root. */
export function parentSpan(path: Span, into: Span): Span {
  const { bytes } = path.memory;
  let length = path.length - 1;
  while (length > 0 && bytes[path.start + length] !== SLASH) length--;
  return into.set(path.memory, path.start, Math.max(length, 1));
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 1));
}

export function childPath(parent: string, name: string): string {
  return parent === '/' ? `/${name}` : `${parent}/${name}`;
}
