import { readdirSync, readFileSync } from 'node:fs';

export interface Sample {
  page: string;
  /** Where its code begins, counted from 1. */
  line: number;
  code: string;
}

export const FENCED_BLOCK = /^ *```(\w*)\n([^]*?)^ *```$/gm;

export const PAGES = ['.', 'docs'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => (folder === '.' ? name : `${folder}/${name}`)),
);

export function samplesIn(...languages: string[]): Sample[] {
  return PAGES.flatMap((page) => {
    const text = readFileSync(page, 'utf8');
    return [...text.matchAll(FENCED_BLOCK)]
      .filter(([, language]) => languages.includes(language))
      .map((block) => ({ page, line: text.slice(0, block.index).split('\n').length + 1, code: block[2] }));
  });
}
