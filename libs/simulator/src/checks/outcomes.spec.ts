import { setData } from '../wire/build';
import { checkOutcomes } from './outcomes';
import { verdictOf } from './testing/history-builder';

it.each([
  ['done', [0], 'sound'],
  ['failed', [], 'sound'],
  ['failed', [-103], 'sound'],
  ['unknown', [], 'sound'],
  ['unknown', [0], 'sound'],
  ['done', [], 'true outcomes'],
  ['done', [-103], 'true outcomes'],
  ['failed', [0], 'true outcomes'],
  ['unknown', [0, 0], 'true outcomes'],
])('judges a write called %s that ran with the errors %j: %s', (told, errors, verdict) => {
  const outcomes = new Map(errors.map((error) => [{ request: setData('/a', 'mark') }, { error }]));
  expect(verdictOf(() => checkOutcomes(new Map([['mark', told]]), { outcomes }))).toBe(verdict);
});
