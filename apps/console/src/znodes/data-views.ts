import type { ZnodeData } from '@quorate/contract';
import { applyEdits, format } from 'jsonc-parser';
import { fromBase64, fromHex, hexDump, toBase64, toHex } from './hex';

export type DataView = 'text' | 'json' | 'hex';

export const viewNames: Record<DataView, string> = { text: 'Text', json: 'JSON', hex: 'Hex' };

const bytesOf = ({ encoding, value }: ZnodeData): Uint8Array =>
  encoding === 'base64' ? fromBase64(value) : new TextEncoder().encode(value);

function isJsonDocument(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** The best comes first. */
export function viewsOf({ encoding, value }: ZnodeData): DataView[] {
  if (encoding === 'base64') return ['hex'];
  return isJsonDocument(value) ? ['json', 'text', 'hex'] : ['text', 'hex'];
}

/** JSON is only indented, never parsed and printed, which would round a 64-bit number. */
export function showData(data: ZnodeData, view: DataView): string {
  if (view === 'hex') return hexDump(bytesOf(data));
  if (view === 'text') return data.value;
  return applyEdits(data.value, format(data.value, undefined, { tabSize: 2, insertSpaces: true }));
}

/** Data as it stands in the editor. */
export interface TypedData {
  view: DataView;
  text: string;
}

/** Throws if the text is not what its view says. */
export function dataOf({ view, text }: TypedData): ZnodeData {
  if (view === 'hex') return { encoding: 'base64', value: toBase64(fromHex(text)) };
  if (view === 'json') {
    try {
      JSON.parse(text);
    } catch (error) {
      throw new Error(`${(error as Error).message}. Correct it, or choose Text to save it as it is.`, { cause: error });
    }
  }
  return { encoding: 'utf8', value: text };
}

export function typedOf(data: ZnodeData): TypedData {
  const [view] = viewsOf(data);
  return { view, text: view === 'hex' ? toHex(bytesOf(data)) : data.value };
}

/** The same bytes in another view. Throws if it cannot show them. */
export function inView(typed: TypedData, view: DataView): TypedData {
  if ((typed.view === 'hex') === (view === 'hex')) return { view, text: typed.text };
  if (view === 'hex') return { view, text: toHex(new TextEncoder().encode(typed.text)) };
  const bytes = fromHex(typed.text);
  try {
    return { view, text: new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch (error) {
    throw new Error('These bytes are not UTF-8 text, so they can be edited only as hex.', { cause: error });
  }
}
