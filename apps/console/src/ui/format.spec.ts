import { formatAge, formatEndpoint } from './format';

test.each([
  [-5000, 'just now'],
  [59_999, 'just now'],
  [60_000, '1 minute ago'],
  [3_599_999, '59 minutes ago'],
  [2 * 86_400_000, '2 days ago'],
])('an age of %d ms is %s', (ageMs, text) => expect(formatAge(ageMs)).toBe(text));

test.each([
  ['10.0.0.1', 80, '10.0.0.1:80'],
  ['::1', 80, '[::1]:80'],
  ['[::1]', 80, '[::1]:80'],
  ['db.internal', null, 'db.internal'],
])('%s with the port %s is %s', (address, port, text) => expect(formatEndpoint(address, port)).toBe(text));
