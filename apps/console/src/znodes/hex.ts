const ROW_BYTES = 16;

const hexOf = (byte: number): string => byte.toString(16).padStart(2, '0');

export const fromBase64 = (text: string): Uint8Array => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

function rowsOf(bytes: Uint8Array): number[][] {
  return Array.from({ length: Math.ceil(bytes.length / ROW_BYTES) }, (_, row) => [
    ...bytes.subarray(row * ROW_BYTES, (row + 1) * ROW_BYTES),
  ]);
}

/** For editing: pairs of digits alone. */
export function toHex(bytes: Uint8Array): string {
  return rowsOf(bytes)
    .map((row) => row.map(hexOf).join(' '))
    .join('\n');
}

/** For reading: with offsets, and the printable characters at the side. */
export function hexDump(bytes: Uint8Array): string {
  return rowsOf(bytes)
    .map((row, index) => {
      const offset = (index * ROW_BYTES).toString(16).padStart(6, '0');
      const digits = row.map(hexOf).join(' ');
      const text = row.map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '.')).join('');
      return `${offset}  ${digits.padEnd(ROW_BYTES * 3)} ${text}`;
    })
    .join('\n');
}

export function fromHex(text: string): Uint8Array {
  const words = text.split(/\s+/).filter(Boolean);
  const bad = words.find((word) => word.length % 2 === 1 || /[^\da-f]/i.test(word));
  if (bad) throw new Error(`“${bad.slice(0, 20)}” is not hex. Write each byte as two digits, such as 0a ff.`);
  return Uint8Array.from(words.join('').match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
