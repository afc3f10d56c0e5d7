import { parseGroupGrants } from './group-grants';

it('reads groups as providers name them, from a line or from several', () => {
  const text =
    '\uFEFFcn=ops,dc=example=admin\r\n/team/a=editor:orders  "QA team"=viewer:*,test /team/a=approver:a:b,dev\n';
  expect(parseGroupGrants(text)).toEqual({
    'cn=ops,dc=example': [{ role: 'admin', app: null, profile: null }],
    '/team/a': [
      { role: 'editor', app: 'orders', profile: null },
      { role: 'approver', app: 'a:b', profile: 'dev' },
    ],
    'QA team': [{ role: 'viewer', app: null, profile: 'test' }],
  });
});

it.each([
  'ops',
  'ops=root',
  'ops=admin:',
  'a=viewer,b=admin',
  'a=viewer;b=admin',
  'a=editor:x,b=admin',
  'a=viewer:x,y,z',
])('refuses %j', (text) => expect(() => parseGroupGrants(text)).toThrow('GROUP=ROLE'));
