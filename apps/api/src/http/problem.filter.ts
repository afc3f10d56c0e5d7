import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { hasCode } from '@quorate/client';
import { PROBLEM_CONTENT_TYPE, PROBLEM_STATUS, type ProblemCode } from '@quorate/contract';
import { PLATFORM_ROOT } from '@quorate/sdk';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Log } from '../options';
import { ApiProblem, shorten } from './api-problem';
import { MAX_BODY_BYTES } from './json-body';

/** In place of Fastify's and Nest's own words, where those give no cure. */
const DETAILS: Partial<Record<ProblemCode, string>> = {
  'not-found': 'There is no such route. /api/docs lists them.',
  'too-large': `The body is larger than ${MAX_BODY_BYTES / 2 ** 20} MiB. Send less at a time.`,
  'unsupported-media-type': 'The body must be JSON, sent with the header Content-Type: application/json.',
};

/** Answers every failure with problem details. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    const problem = problemOf(error);
    if (problem.code === 'internal') {
      const { method, url } = http.getRequest<FastifyRequest>();
      this.log('error', `${method} ${url} failed: ${(error as Error).stack ?? String(error)}`);
    }
    sendProblem(http.getResponse<FastifyReply>(), problem);
  }
}

export function sendProblem(reply: FastifyReply, problem: ApiProblem): void {
  if (problem.code === 'unauthenticated') reply.header('www-authenticate', 'Bearer');
  // Fastify would hang up on a client that is still sending, which then sees a broken pipe and not this answer.
  if (problem.code === 'too-large') reply.removeHeader('connection');
  reply.code(PROBLEM_STATUS[problem.code]).type(PROBLEM_CONTENT_TYPE).send(JSON.stringify(problem));
}

function problemOf(error: unknown): ApiProblem {
  if (error instanceof ApiProblem) return error;
  if (hasCode(error, 'NoNode') && error.path?.startsWith(PLATFORM_ROOT)) {
    const detail = `The ensemble has lost ${PLATFORM_ROOT}. Restore its data, or restart the API to set it up afresh.`;
    return new ApiProblem('unavailable', detail);
  }
  const status = error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
  if (status === undefined || status >= 500) {
    return new ApiProblem('internal', 'The API failed unexpectedly. Its log has the cause.');
  }
  const codes = Object.keys(PROBLEM_STATUS) as ProblemCode[];
  const code = codes.find((candidate) => PROBLEM_STATUS[candidate] === status) ?? 'invalid-request';
  return new ApiProblem(code, DETAILS[code] ?? shorten((error as Error).message));
}
