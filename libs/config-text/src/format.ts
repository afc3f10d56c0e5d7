export const FORMATS = ['yaml', 'json', 'properties', 'toml', 'env'] as const;
export type Format = (typeof FORMATS)[number];

export function baseName(file: string): string {
  return file.replace(/^.*[\\/]/s, '');
}

/** The format that a file's name stands for, in any case. `.env.production` counts as `.env`. */
export function formatOf(file: string): Format | null {
  const name = baseName(file).toLowerCase();
  const extension = /\.([^.]+)$/.exec(name)?.[1].replace(/^yml$/, 'yaml');
  return FORMATS.find((format) => format === extension) ?? (name.startsWith('.env.') ? 'env' : null);
}
