import { type Platform, startPlatform } from '../../support/platform';

// The routes come from the running API, so a new one is tried without any edit here. What each role may do is spelled
// out again below, apart from the product's own table.
const VIEWER = ['services:read', 'config:read', 'audit:read', 'ensemble:read', 'znodes:read'];
const EDITOR = [...VIEWER, 'services:write', 'config:publish'];
const APPROVER = [...EDITOR, 'config:approve', 'config:reveal'];
const PLATFORM_ADMIN = ['znodes:write', 'sessions:expire', 'users:manage', 'credentials:manage', 'webhooks:manage'];
const ROLES = {
  viewer: VIEWER,
  editor: EDITOR,
  approver: APPROVER,
  admin: [...APPROVER, 'config:admin', ...PLATFORM_ADMIN],
};
const PLATFORM_WIDE = ['ensemble:read', 'znodes:read', ...PLATFORM_ADMIN];

const OPEN = [
  'GET /healthz',
  'GET /readyz',
  'GET /auth/methods',
  'POST /auth/login',
  'GET /auth/oidc/start',
  'GET /auth/oidc/callback',
];
/** Each concerns the caller's own account, or is filtered by the caller's roles. */
const FOR_ANY_USER = [
  'GET /auth/me',
  'POST /auth/logout',
  'POST /auth/password',
  'GET /tokens',
  'POST /tokens',
  'DELETE /tokens/{id}',
  'GET /events',
];
/** These change nothing, though they are no GET. */
const READING_POSTS: string[] = [];

interface Route {
  name: string;
  method: string;
  path: string;
  access?: { needs: string; scope: string | { app: string } | { context: string } };
}

let platform: Platform;
let routes: Route[];

beforeAll(async () => {
  platform = await startPlatform();
  const { paths } = await (await fetch(`${platform.url}/api/docs-json`)).json();
  routes = Object.entries<Record<string, { 'x-access': Route['access'] }>>(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, operation]) => {
      const method = verb.toUpperCase();
      return { name: `${method} ${path.replace('/api/v1', '')}`, method, path, access: operation['x-access'] };
    }),
  );
});

afterAll(() => platform?.stop());

const namesOf = (isWanted: (route: Route) => unknown) => routes.filter(isWanted).map(({ name }) => name);

/** Tries each route without a body, so that one that is let through changes nothing. */
async function verdicts(headers: Record<string, string>, parameter = 'orders'): Promise<Record<string, string>> {
  const tryRoute = async ({ name, method, path }: Route) => {
    const url = platform.url + path.replace(/\{\w+\}/g, parameter);
    const response = await fetch(url, { method, headers, redirect: 'manual' });
    await response.body?.cancel();
    return [name, [401, 403, 500].includes(response.status) ? String(response.status) : 'let through'];
  };
  return Object.fromEntries(await Promise.all(routes.map(tryRoute)));
}

function expected(refusal: string, isAllowed: (access: NonNullable<Route['access']>) => boolean) {
  const passes = ({ name, access }: Route) =>
    OPEN.includes(name) || (refusal === '403' && (FOR_ANY_USER.includes(name) || (access && isAllowed(access))));
  return Object.fromEntries(routes.map((route) => [route.name, passes(route) ? 'let through' : refusal]));
}

it('finds a declared permission on every route, and no open route but those listed', () => {
  expect(routes.length).toBeGreaterThan(55);
  expect(namesOf(({ access }) => ![...ROLES.admin, 'anyone', 'any-user'].includes(access?.needs ?? ''))).toEqual([]);
  expect(namesOf(({ access }) => access?.needs === 'anyone').sort()).toEqual(OPEN.toSorted());
  expect(namesOf(({ access }) => access?.needs === 'any-user').sort()).toEqual(FOR_ANY_USER.toSorted());
});

it('finds in each path the parameter that its scope names', () => {
  const isAstray = ({ access, path }: Route) =>
    typeof access?.scope === 'object' && !path.includes(`{${Object.values(access.scope)[0]}}`);
  expect(namesOf(isAstray)).toEqual([]);
});

it('gives a viewer no route that changes anything', () => {
  const writes = namesOf(({ method, access }) => method !== 'GET' && VIEWER.includes(access?.needs ?? ''));
  expect(writes.sort()).toEqual(READING_POSTS.toSorted());
});

it.each<[string, Record<string, string>]>([
  ['nobody', {}],
  ['a wrong token', { authorization: 'Bearer quorate_wrong' }],
  ['an empty token', { authorization: 'Bearer ' }],
  ['headers that claim an identity', { 'x-forwarded-user': 'admin', 'x-forwarded-for': '127.0.0.1' }],
])('refuses %s on every route that is not open', async (_, headers) => {
  expect(await verdicts(headers)).toEqual(expected('401', () => false));
});

it('lets a user without a role use only its own account', async () => {
  const { headers } = await platform.addCaller('no-role', []);
  expect(await verdicts(headers)).toEqual(expected('403', () => false));
});

describe.each(Object.entries(ROLES) as [keyof typeof ROLES, string[]][])('the role %s', (role, permissions) => {
  it('passes exactly the routes that it has the permission for', async () => {
    const { headers } = await platform.addCaller(`${role}-1`, [{ role }]);
    expect(await verdicts(headers)).toEqual(expected('403', ({ needs }) => permissions.includes(needs)));
  });

  it("for one app passes that app's routes, and no other's or the platform's", async () => {
    const { headers } = await platform.addCaller(`${role}-2`, [{ role, app: 'orders' }]);
    const holds = (needs: string) => permissions.includes(needs) && !PLATFORM_WIDE.includes(needs);
    expect(await verdicts(headers, 'orders')).toEqual(
      expected('403', ({ needs, scope }) => holds(needs) && scope !== 'everywhere'),
    );
    expect(await verdicts(headers, 'billing')).toEqual(
      expected('403', ({ needs, scope }) => holds(needs) && scope === 'handler'),
    );
  });
});
