import { z } from 'zod';

export const PROBLEM_CONTENT_TYPE = 'application/problem+json';

/** Each kind of failure, and its HTTP status. */
export const PROBLEM_STATUS = {
  'invalid-request': 400,
  unauthenticated: 401,
  forbidden: 403,
  /** The context is protected. Send the change as a proposal. */
  'needs-approval': 403,
  'not-found': 404,
  'stale-revision': 409,
  /** It exists already, is of the wrong kind, or was changed meanwhile. */
  conflict: 409,
  /** The new ACL would shut the platform out. Send it again with `force`, if that is meant. */
  'lock-out': 409,
  'too-large': 413,
  'unsupported-media-type': 415,
  /** `errors` names each place where the result would break a schema. */
  'schema-violation': 422,
  throttled: 429,
  internal: 500,
  /** Apache ZooKeeper refuses a four-letter word; `detail` says which one to allow. */
  'word-not-allowed': 501,
  /** The ensemble's engine cannot do it. */
  unsupported: 501,
  /** The ensemble or the database is down. Nothing was changed. */
  unavailable: 503,
  /** The ensemble was lost during a change, which may or may not have been made. */
  'outcome-unknown': 504,
} as const;
export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** RFC 9457 problem details. */
export const Problem = z.object({
  type: z.literal('about:blank'),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(PROBLEM_STATUS) as ProblemCode[]),
  detail: z.string().describe('The cause and the cure, fit to show to a person'),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  currentRevision: z.int().optional().describe('With stale-revision: the revision to base the release on'),
});
export type Problem = z.infer<typeof Problem>;
