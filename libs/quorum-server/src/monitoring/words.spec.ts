import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Op } from '@quorate/protocol';
import { clientOf, serve } from '../testing/fixture';
import { request, Wire } from '../testing/wire';

const WORDS = 'conf cons crst dirs dump envi gtmk hash isro mntr ruok srst srvr stat stmk wchc wchp wchs'.split(' ');

async function allowedWords(options = {}) {
  const { port } = await serve(options);
  const ask = (word: string) => text(connect(port, '127.0.0.1').end(word === 'stmk' ? `${word}12345678` : word));
  const answers = await Promise.all(WORDS.map(ask));
  return WORDS.filter((word, at) => answers[at] !== `${word} is not executed because it is not in the whitelist.\n`);
}

test('of all the words only srvr is on by default, and the whitelist adds to it', async () => {
  expect(await allowedWords()).toEqual(['srvr']);
  expect(await allowedWords({ fourLetterWords: ['mntr'], readOnlyModeEnabled: true })).toEqual([
    'isro',
    'mntr',
    'srvr',
  ]);
  expect(await allowedWords({ fourLetterWords: ['*'] })).toEqual(WORDS);
});

test.each(['wchp', 'wchc'])('a large %s is made as it is read, and clients are served meanwhile', async (word) => {
  const server = await serve({ fourLetterWords: [word] });
  const [client, { wire }] = [await clientOf(server), await Wire.open(server.port)];
  // Far more than the system's socket buffers hold.
  const paths = Array.from({ length: 2000 }, (_, index) => `/${index}`.padEnd(15_000, 'x'));
  wire.send(...paths.map((path) => request(1, Op.Exists, (out) => out.string(path).bool(true))), request(2, Op.Ping));
  while ((await wire.reply()).xid !== 2);

  const reader = connect(server.port, '127.0.0.1').setEncoding('latin1');
  reader.write(word);
  await once(reader, 'readable');
  await client.create(paths.at(-1));
  const listed = (await text(reader)).match(/\/\d+x+/g);
  // The last watch had fired by the time that the listing came to it.
  expect([listed.length, listed.at(-1)]).toEqual([paths.length - 1, paths.at(-2)]);
});

test('the only HTTP port is opt-in, and serves nothing but metrics', async () => {
  expect((await serve()).metricsPort).toBe(0);
  const { metricsPort } = await serve({ metricsPort: 0 });
  const statusOf = async (path: string) => (await fetch(`http://127.0.0.1:${metricsPort}${path}`)).status;
  const paths = ['/metrics', '/commands', '/commands/snapshot', '/commands/watches_by_path'];
  expect(await Promise.all(paths.map(statusOf))).toEqual([200, 404, 404, 404]);
});
