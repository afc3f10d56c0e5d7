import { links, segmentsOf } from './links';

test.each(['orders,prod', '100%', 'a%2Fb', 'a/b', 'a?b#c', 'über 😀'])('the name %s survives the address', (name) => {
  expect(segmentsOf(links.release(name, 3))).toEqual([name, 'releases', '3']);
});

test("a znode's address has a segment for each name", () => {
  expect(links.znode('/')).toBe('/znodes');
  expect(segmentsOf(links.znode('/dubbo/http%3A%2F%2Fhost?x'))).toEqual(['dubbo', 'http%3A%2F%2Fhost?x']);
});
