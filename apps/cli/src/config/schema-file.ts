import { getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import { nameOf, readText } from './input';

/** JSON.parse would name no line, and would silently drop the first of two rules with one name. */
export async function readSchemaFile(path: string): Promise<unknown> {
  const text = await readText(path);
  const fail = (line: number, column: number, reason: string): never => {
    throw new Error(`${nameOf(path)}, line ${line + 1}, column ${column + 1}: ${reason}`);
  };
  const syntax = { allowTrailingComma: true };
  const objects: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void objects.push(new Set()),
      onObjectEnd: () => void objects.pop(),
      onObjectProperty(name, _offset, _length, line, column) {
        if (objects.at(-1)?.has(name)) fail(line, column, `Duplicate key ${JSON.stringify(name)}`);
        objects.at(-1)?.add(name);
      },
      onError: (code, _offset, _length, line, column) =>
        fail(line, column, `A schema must be JSON, and this is not (${printParseErrorCode(code)})`),
    },
    syntax,
  );
  return getNodeValue(parseTree(text, [], syntax)!);
}
