let auth;
let fetch;

const admin = async () => Response.json({ username: 'admin' });
const refused = async () => Response.json({ code: 'unauthenticated', detail: 'Sign in' }, { status: 401 });
const down = () => Promise.reject(new TypeError('fetch failed'));

beforeEach(async () => {
  jest.resetModules();
  auth = (await import('./auth-provider')).authProvider;
  fetch = jest.spyOn(globalThis, 'fetch');
});

afterEach(() => jest.restoreAllMocks());

test('a visitor who is not signed in is turned away, with one request', async () => {
  fetch.mockImplementation(refused);
  await expect(auth.checkAuth()).rejects.toThrow('Sign in');
  await auth.logout();
  expect(fetch).toHaveBeenCalledTimes(1);
});

test('an outage signs nobody out', async () => {
  fetch.mockImplementationOnce(down).mockImplementation(admin);
  await auth.checkAuth();
  expect(await auth.getIdentity()).toEqual({ id: 'admin' });
});

test('signing out fails if the API was not told', async () => {
  fetch.mockImplementationOnce(admin).mockImplementation(down);
  await auth.login({ username: 'admin', password: 'secret' });
  await expect(auth.logout()).rejects.toThrow('does not answer');
});
