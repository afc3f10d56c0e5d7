import { dataProvider } from './data-provider';

const answer = (response) => jest.spyOn(globalThis, 'fetch').mockImplementation(async () => response());
const problem = (status, code) => () => Response.json({ code, detail: `Because of ${code}` }, { status });

afterEach(() => jest.restoreAllMocks());

test("a list's settings become a query, in which users' text stays a value", async () => {
  const fetch = answer(() => Response.json([{ id: 'a' }], { headers: { 'x-total-count': '41' } }));
  const page = await dataProvider.getList('instances', {
    pagination: { page: 2, perPage: 25 },
    sort: { field: 'port', order: 'DESC' },
    filter: { q: 'a&b=c+d', status: '' },
    meta: { parent: '../x?y#z' },
  });
  expect(page).toEqual({ data: [{ id: 'a' }], total: 41 });
  expect(fetch.mock.calls[0][0]).toBe(
    './api/v1/services/..%2Fx%3Fy%23z/instances?q=a%26b%3Dc%2Bd&page=2&perPage=25&sort=port&order=desc',
  );
});

test('a context that was never published is empty', async () => {
  answer(() => Response.json([{ context: 'orders,prod', revision: 3, deleted: true }])).mockImplementationOnce(
    async () => problem(404, 'not-found')(),
  );
  expect(await dataProvider.getConfig('orders')).toMatchObject({ revision: 0, deleted: false, values: new Map() });
});

test.each([
  ["the API's problem", problem(503, 'unavailable'), 'unavailable', /Because of unavailable/],
  ["a proxy's error page", () => new Response('<h1>Nope</h1>', { status: 404 }), 'unreachable', /proxy, answered 404/],
  ["a proxy's login page", () => new Response('<form>'), 'unreachable', /proxy, answered 200/],
  ['a lost connection', () => Promise.reject(new TypeError('fetch failed')), 'unreachable', /does not answer/],
])('%s is an error, never an empty context', async (_, response, code, message) => {
  answer(response);
  await expect(dataProvider.getConfig('orders')).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test('a read that the API refuses while the password changes is sent again, with the new login', async () => {
  const refused = problem(401, 'unauthenticated');
  let answerChange;
  let isRenewed = false;
  jest.spyOn(globalThis, 'fetch').mockImplementation(async (url) => {
    if (url.endsWith('/password')) return new Promise((resolve) => (answerChange = resolve));
    return isRenewed ? Response.json({ serviceCount: 1 }) : refused();
  });
  const before = dataProvider.getOverview();
  const change = dataProvider.changePassword({ currentPassword: 'old', newPassword: 'new' });
  const during = dataProvider.getOverview();
  isRenewed = true;
  answerChange(new Response(null, { status: 204 }));
  expect(await Promise.all([before, during, change])).toEqual([{ serviceCount: 1 }, { serviceCount: 1 }, undefined]);

  const fetch = answer(refused).mockClear();
  await expect(dataProvider.getOverview()).rejects.toMatchObject({ code: 'unauthenticated' });
  expect(fetch).toHaveBeenCalledTimes(1);
});
