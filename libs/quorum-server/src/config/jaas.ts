import { StartupError } from '../startup-error';

const TOKEN = /\s+|\/\/.*|\/\*[^]*?\*\/|(?<=^[ \t]*)#.*|"((?:[^"\\\r\n]|\\.)*)"|([{};=])|([^\s{};="]+)|([^])/gm;
const SECTIONS = /^(w\{(ww(w=w)*;)*\};)*/;

/** The users of a JAAS file's section for the server: each `user_<name>="password"` option of its DigestLoginModule. */
export function parseJaasUsers(path: string, text: string, section: string): Record<string, string> {
  const refusal = (offset: number, problem: string): StartupError =>
    new StartupError(`${path}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${problem}`);
  const values: string[] = [];
  const offsets: number[] = [];
  // Each token becomes one character, so that the grammar is a regular expression over their shapes.
  let shape = '';
  for (const { 1: quoted, 2: mark, 3: word, 4: stray, index } of text.matchAll(TOKEN)) {
    if (stray !== undefined) throw refusal(index, 'A quote is not closed. End each password with ".');
    if (/^[“”]/.test(word ?? '')) throw refusal(index, 'It has typographic quotes. Put each password between ".');
    const value = quoted?.replace(/\\(.)/g, '$1') ?? mark ?? word;
    if (value === undefined) continue;
    values.push(value);
    offsets.push(index);
    shape += mark ?? 'w';
  }
  const soundTokens = SECTIONS.exec(shape)![0].length;
  if (soundTokens < shape.length) {
    const form = 'Server { DigestLoginModule required user_name="password"; };';
    throw refusal(offsets[soundTokens], `What starts here is not a JAAS section. Write it as: ${form}`);
  }
  const users: [string, string][] = [];
  for (const { 0: block, index: start } of shape.matchAll(/w\{[^}]*\}/g)) {
    if (values[start] !== section) continue;
    if (values.slice(start, start + block.length).some((value) => value.endsWith('Krb5LoginModule'))) {
      throw refusal(
        offsets[start],
        'Kerberos is not supported. Use DigestLoginModule, or TLS with client certificates.',
      );
    }
    for (const { index } of block.matchAll(/w=w/g)) {
      const [name, , password] = values.slice(start + index, start + index + 3);
      if (name.startsWith('user_')) users.push([name.slice('user_'.length), password]);
    }
  }
  return Object.fromEntries(users);
}
