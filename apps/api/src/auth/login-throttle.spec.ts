import { LoginThrottle, MAX_ATTEMPTS, WINDOW_MS } from './login-throttle';

it('shuts out one address until its window closes', () => {
  const throttle = new LoginThrottle();
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) throttle.admit('a', 0);
  expect(() => throttle.admit('a', WINDOW_MS - 1500)).toThrow('Try again in 2 s');
  expect(() => throttle.admit('b', WINDOW_MS - 1500)).not.toThrow();
  expect(() => throttle.admit('a', WINDOW_MS)).not.toThrow();
});

it('does not count logins that succeed', () => {
  const throttle = new LoginThrottle();
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    throttle.admit('a', 0);
    throttle.forgive('a');
  }
  expect(() => throttle.admit('a', 0)).not.toThrow();
});
