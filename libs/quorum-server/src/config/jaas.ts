import { StartupError } from '../startup-error';
import { readText } from './properties';

const TOKEN = /\s+|\/\/.*|\/\*[^]*?\*\/|"((?:[^"\\\r\n]|\\.)*)"|([{};=])|([^\s{};="]+)|([^])/g;

/** The users of a JAAS file's section for the server: each `user_<name>="password"` option of its DigestLoginModule. */
export async function readJaasUsers(path: string, section: string): Promise<Record<string, string>> {
  const text = await readText(path, 'Correct java.security.auth.login.config.');
  const refusal = (problem: string): StartupError => new StartupError(`${path}: ${problem}`);
  const values: string[] = [];
  // Each token becomes one character, so that the grammar is a regular expression over their shapes.
  let shape = '';
  for (const [, quoted, mark, word, stray] of text.matchAll(TOKEN)) {
    if (stray !== undefined) throw refusal('A quote is not closed. End each password with ".');
    const value = quoted?.replace(/\\(.)/g, '$1') ?? mark ?? word;
    if (value === undefined) continue;
    values.push(value);
    shape += mark ?? 'w';
  }
  if (!/^(w\{(ww(w=w)*;)*\};)*$/.test(shape) || /[“”]/.test(values.map((value) => value[0]).join(''))) {
    throw refusal('It is not a JAAS file. Write it as: Server { DigestLoginModule required user_name="password"; };');
  }
  const users: [string, string][] = [];
  for (const { 0: block, index: start } of shape.matchAll(/w\{[^}]*\}/g)) {
    if (values[start] !== section) continue;
    if (values.slice(start, start + block.length).some((value) => value.endsWith('Krb5LoginModule'))) {
      throw refusal('Kerberos is not supported. Use DigestLoginModule, or TLS with client certificates.');
    }
    for (const { index } of block.matchAll(/w=w/g)) {
      const [name, , password] = values.slice(start + index);
      if (name.startsWith('user_')) users.push([name.slice('user_'.length), password]);
    }
  }
  return Object.fromEntries(users);
}
