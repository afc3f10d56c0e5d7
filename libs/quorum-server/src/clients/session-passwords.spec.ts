import { serve } from '../testing/fixture';
import { Wire } from '../testing/wire';

test("a session's password follows neither from its id nor from the history before it", async () => {
  const sessionsOfNewServer = async () => {
    const { port } = await serve();
    const sessions = [];
    for (let count = 0; count < 20; count++) sessions.push((await Wire.open(port)).session);
    return sessions;
  };
  const [first, second] = await Promise.all([sessionsOfNewServer(), sessionsOfNewServer()]);
  expect(second.map(({ sessionId }) => sessionId)).toEqual(first.map(({ sessionId }) => sessionId));
  const passwords: Buffer[] = [...first, ...second].map(({ password }) => password);
  expect(new Set(passwords.map((password) => password.toString('hex'))).size).toBe(40);
  for (let at = 0; at < 16; at++) expect(new Set(passwords.map((password) => password[at])).size).toBeGreaterThan(20);
});
