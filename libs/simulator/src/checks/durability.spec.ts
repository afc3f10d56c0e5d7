import { Volume } from '../world/volume';
import { checkDurable } from './durability';
import { verdictOf } from './testing/history-builder';

const ENTRY = Buffer.from('entry');

function voter(synced) {
  const volume = new Volume();
  const file = volume.create('/log');
  const write = file.write(0, ENTRY);
  if (synced.includes('bytes')) file.sync([write]);
  if (synced.includes('name')) volume.syncNames(volume.unsyncedNames('/'));
  return { machine: { volume }, damaged: false };
}

it.each([
  ['bytes and name', 'sound'],
  ['bytes', 'durable before committed'],
  ['name', 'durable before committed'],
])('judges a commit whose second voter of three has synced the %s: %s', (synced, verdict) => {
  const voters = [voter('bytes and name'), voter(synced), voter('nothing')];
  expect(verdictOf(() => checkDurable(1, ENTRY, voters))).toBe(verdict);
});
