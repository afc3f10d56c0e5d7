export const LIMITS = {
  fileBytes: 2 << 20,
  keys: 20_000,
  keyLength: 1000,
  /** Maps and lists within each other. */
  depth: 64,
  /** The entries that a file's YAML aliases and merge keys stand for, all together. */
  aliasExpansion: 20_000,
  /** All keys and values together, once they are spelled out. */
  expandedLength: 4 << 20,
} as const;
