const utf8 = new TextDecoder();

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The JSON object that a znode holds, or null: anybody may have written it. */
export function parseObject(data: Buffer): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(utf8.decode(data));
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}
