import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^(?!\0).*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  return [`==== ${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
}

/** The licences of bundled libraries ask that their texts go with every copy. `sources` are the bundled files. */
export function buildNotices(file, sources) {
  const folders = new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  writeFileSync(file, `${['Quorate includes these packages.', ...notices].join('\n\n')}\n`);
}
