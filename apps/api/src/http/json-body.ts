import type { FastifyInstance } from 'fastify';
import { ApiProblem } from './api-problem';

/** Room for the largest release, even if its JSON spells every character as an escape. */
export const MAX_BODY_BYTES = 8 * 1024 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Makes JSON the only body there is. Bytes that are not UTF-8 are refused, where Fastify would replace them. */
export function acceptOnlyJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (_request, body, done) => {
    try {
      done(null, body.length === 0 ? undefined : JSON.parse(utf8.decode(body)));
    } catch (error) {
      const message = error instanceof SyntaxError ? `is not JSON: ${error.message}` : 'is not UTF-8; send it as that';
      done(ApiProblem.invalid([{ field: 'body', message }]));
    }
  });
}
