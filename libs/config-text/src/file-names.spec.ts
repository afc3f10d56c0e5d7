import { contextsOfFiles, formatOf, type KnownNames, parseFiles } from '.';

const contexts = (files: string[], known?: KnownNames) =>
  contextsOfFiles(files, known).map(({ app, profile }) => (profile === null ? app : `${app},${profile}`));

it('tells the format from the name', () => {
  const names = ['a.YML', 'dir.json/a.toml', '.env', 'C:\\x\\.env.local', 'a.properties', 'json', 'a.txt'];
  expect(names.map(formatOf)).toEqual(['yaml', 'toml', 'env', 'env', 'properties', null, null]);
});

it.each([
  [['conf/orders-prod.yaml'], {}, ['orders,prod']],
  [['application-eu-west.yml'], {}, ['application,eu-west']],
  [['orders-eu.yml', 'orders.yml'], {}, ['orders,eu', 'orders']],
  [['order-api.yml', 'order-api-eu.yml'], {}, ['order-api', 'order-api,eu']],
  [['order.yml', 'order-api.yml', 'order-api-prod.yml'], {}, ['order', 'order-api', 'order-api,prod']],
  [['load-test.yml', 'load-test-eu.yml'], { apps: ['load-test'] }, ['load-test', 'load-test,eu']],
  [['order-api-eu.yml'], { profiles: ['eu'] }, ['order-api,eu']],
  [['order-api,.yml', 'a-b,c-d.env'], {}, ['order-api', 'a-b,c-d']],
])('finds the contexts of %j, knowing %j', (files, known, expected) => {
  expect(contexts(files, known)).toEqual(expected);
});

it('does not guess what a dash means', () => {
  expect(() => contexts(['order-api.yml'])).toThrow(
    'order-api.yml: "order-api" may be an app, or an app and a profile',
  );
});

it('takes no empty file for a context without keys', () => {
  expect(() => parseFiles([{ file: 'orders.yaml', content: '\n' }])).toThrow('orders.yaml: The file is empty');
  expect(parseFiles([{ file: 'orders.yaml', content: '{}' }]).contexts.get('orders').values.size).toBe(0);
});

it('gathers files and their documents by context, and refuses a key that two of them set', () => {
  const files = [
    { file: 'orders.yaml', content: 'a: 1\n---\nspring.config.activate.on-profile: prod\na: 2' },
    { file: 'orders-prod.env', content: 'b=3' },
  ];
  expect([...parseFiles(files).contexts]).toEqual([
    ['orders', { files: ['orders.yaml'], values: new Map([['a', '1']]) }],
    ['orders,prod', { files: ['orders.yaml', 'orders-prod.env'], values: new Map(Object.entries({ a: '2', b: '3' })) }],
  ]);
  expect(() => parseFiles([files[0], { file: 'orders-prod.env', content: 'a=3' }])).toThrow(
    'orders-prod.env: Duplicate key "a": orders.yaml sets it for orders,prod too',
  );
  expect(() => parseFiles([{ ...files[0], file: 'orders-dev.yaml' }])).toThrow('has a document for prod');
});
