import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FENCED_BLOCK, PAGES } from '../../support/docs';

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(FENCED_BLOCK, '');

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

const links = PAGES.flatMap((page) =>
  Array.from(proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
    page,
    file: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

it('links only to files and headings that exist', () => {
  expect(links).toContainEqual({ page: 'docs/sdk.md', file: 'docs/client.md', anchor: 'connecting' });
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
});

it('links to every page of the manual from another', () => {
  const isLinked = (target: string) => links.some(({ page, file }) => file === target && page !== target);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !isLinked(page))).toEqual([]);
});

it('names only scripts that the package has', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const named = PAGES.flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/npm run ([\w:]+)/g), ([, script]) => ({ page, script })),
  );
  expect(named.filter(({ script }) => !(script in scripts))).toEqual([]);
});
