import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { Refresher } from './refresh';

let client;
let refresher;

beforeEach(() => {
  client = new QueryClient({ defaultOptions: { queries: { gcTime: Infinity } } });
  refresher = new Refresher(client);
});

const settle = () => new Promise(setImmediate);

/** A query on the page, whose reads the test answers. */
function show(subject, parent) {
  const reads = [];
  const queryKey = [subject, 'get', { meta: { parent } }];
  const observer = new QueryObserver(client, { queryKey, queryFn: () => new Promise((answer) => reads.push(answer)) });
  observer.subscribe(() => undefined);
  const answer = (value) => (reads.at(-1)(value), settle());
  return { reads, answer, shown: () => observer.getCurrentResult().data };
}

test('an event reads again only what it concerns', async () => {
  const views = [show('services'), show('instances', 'orders'), show('instances', 'users'), show('config', 'orders')];
  for (const view of views) await view.answer('old');
  refresher.refresh({ topic: 'services', names: ['orders'] });
  expect(views.map(({ reads }) => reads.length)).toEqual([2, 2, 1, 1]);
});

test('after a gap in the stream, everything is read again', async () => {
  const views = [show('audit'), show('znodes', '/')];
  for (const view of views) await view.answer('old');
  refresher.refresh();
  expect(views.map(({ reads }) => reads.length)).toEqual([2, 2]);
});

test('events that overtake a read let it show, and cost one more read in all', async () => {
  const view = show('sessions');
  for (let count = 0; count < 100; count++) refresher.refresh({ topic: 'sessions' });
  await view.answer('old');
  expect(view.shown()).toBe('old');
  await view.answer('new');
  expect(view.shown()).toBe('new');
  expect(view.reads).toHaveLength(2);
});
