import { LoginThrottle, MAX_PER_ADDRESS, MAX_PER_USER, WINDOW_MS } from './login-throttle';

const times = (count: number, act: (index: number) => unknown) => Array.from({ length: count }, (_, at) => act(at));

it('shuts one address out until its window closes, and counts no success', () => {
  const throttle = new LoginThrottle();
  times(50, () => throttle.admit('10.0.0.1', 'a', 0)());
  times(MAX_PER_ADDRESS, (at) => throttle.admit('10.0.0.1', `user-${at}`, 0));
  expect(() => throttle.admit('::ffff:10.0.0.1', 'a', 1000)).toThrow('from this address. Try again in 59 s');
  expect(() => throttle.admit('10.0.0.2', 'a', 1000)).not.toThrow();
  expect(() => throttle.admit('10.0.0.1', 'a', WINDOW_MS)).not.toThrow();
});

it('takes an IPv6 /64 for one address', () => {
  const throttle = new LoginThrottle();
  times(MAX_PER_ADDRESS, (at) => throttle.admit(`fd00::${at + 1}`, null, 0));
  expect(() => throttle.admit('fd00::ffff', null, 0)).toThrow('from this address');
});

it('limits the guesses at one name from many addresses, but lets no single one lock it', () => {
  const throttle = new LoginThrottle();
  times(MAX_PER_ADDRESS, () => throttle.admit('10.0.1.1', 'a', 0));
  times(MAX_PER_USER, () => expect(() => throttle.admit('10.0.1.1', 'a', 0)).toThrow('from this address'));
  times(MAX_PER_USER - MAX_PER_ADDRESS, (at) => throttle.admit(`10.0.0.${at}`, 'a', 0));
  expect(() => throttle.admit('10.0.2.1', 'a', 0)).toThrow('for this user');
});
