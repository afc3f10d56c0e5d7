import { Holds } from './holds';

const grant = (token, { aborted = false, canHear = true, ...rest } = {}) => ({
  path: '/lock',
  shared: false,
  token,
  signal: { aborted },
  holder: { name: `holder ${token}`, canHear },
  ...rest,
});

function grantBoth(first, second) {
  const holds = new Holds();
  holds.add(first);
  holds.add(second);
  return holds.grants;
}

it.each([
  ['a holder whose signal has fired', grant(1, { aborted: true }), grant(2)],
  ['a paused holder', grant(1, { canHear: false }), grant(2)],
  ['another reader', grant(2, { shared: true }), grant(1, { shared: true })],
  ['the holder of another lock', grant(2, { path: '/other' }), grant(1)],
])('accepts a grant after %s', (_, first, second) => expect(grantBoth(first, second)).toEqual([first, second]));

it.each([
  ['two holders', grant(1), grant(2), /before the signal of holder 1 fired/],
  ['a writer beside a reader', grant(1, { shared: true }), grant(2), /before the signal/],
  ['a reader beside a writer', grant(1), grant(2, { shared: true }), /before the signal/],
  ['a token that does not rise', grant(2, { aborted: true }), grant(2), /with the token 2, after 2/],
])('rejects %s', (_, first, second, message) => expect(() => grantBoth(first, second)).toThrow(message));
