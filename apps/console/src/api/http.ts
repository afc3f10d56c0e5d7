import type { API_ROOT, Problem, ProblemCode, TOTAL_COUNT_HEADER, TOTAL_IS_PARTIAL_HEADER } from '@quorate/contract';

// The compiler holds these to the contract. Importing its values would put zod and every schema in the bundle.
const ROOT: typeof API_ROOT = '/api/v1';
const TOTAL: typeof TOTAL_COUNT_HEADER = 'x-total-count';
const PARTIAL: typeof TOTAL_IS_PARTIAL_HEADER = 'x-total-is-partial';

/** A failed request. Its message is fit to show to a person. */
export class ApiError extends Error {
  constructor(
    /** `unreachable` means that no answer came from the API, so a change may or may not have been made. */
    readonly code: ProblemCode | 'unreachable',
    message: string,
    /** What is wrong with each field of the request. */
    readonly errors: Problem['errors'] = [],
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: ApiError['code'][]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}

export type Query = Record<string, string | number | boolean | undefined>;

/** Relative to the page, so that a proxy may serve the console under any prefix. */
export function apiUrl(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `.${ROOT}${path}${search && `?${search}`}`;
}

/** A template tag that keeps each value within its own path segment. */
export function route(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

type Answer<Body> = Promise<{ body: Body; headers: Headers }>;

async function sendOnce<Body>(url: string, init: RequestInit): Answer<Body> {
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(url, init);
    if (response.headers.get('content-type')?.includes('json')) body = await response.json();
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new ApiError('unreachable', 'The API does not answer. Check that Quorate is running and can be reached.');
  }
  if (response.ok && (body !== undefined || response.status === 204)) {
    return { body: body as Body, headers: response.headers };
  }
  const problem = body as Partial<Problem> | undefined;
  if (problem?.code && problem.detail) throw new ApiError(problem.code, problem.detail, problem.errors);
  throw new ApiError('unreachable', `Something in front of the API, such as a proxy, answered ${response.status}.`);
}

let renewal: { isOver: boolean; over: Promise<unknown> } | undefined;

/** A request that overlaps {@link postRenewingLogin} may carry the old cookie. Its refusal must sign nobody out. */
async function send<Body>(url: string, init: RequestInit): Answer<Body> {
  const earlier = renewal?.isOver ? renewal : undefined;
  try {
    return await sendOnce(url, init);
  } catch (error) {
    if (renewal === earlier || !hasCode(error, 'unauthenticated')) throw error;
    await renewal?.over;
    return sendOnce(url, init);
  }
}

const withJson = (method: string, payload: object): RequestInit => ({
  method,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(payload),
});

/** For a change that ends the present login, and answers with the cookie of a new one. */
export async function postRenewingLogin(url: string, payload: object): Promise<void> {
  const answer = sendOnce(url, withJson('POST', payload));
  const current: NonNullable<typeof renewal> = {
    isOver: false,
    over: Promise.allSettled([answer]).then(() => void (current.isOver = true)),
  };
  renewal = current;
  await answer;
}

export async function get<Body>(url: string, signal?: AbortSignal): Promise<Body> {
  return (await send<Body>(url, { signal })).body;
}

export interface RowPage<Row> {
  data: Row[];
  total: number;
  /** Set if the API stopped counting, so that there are at least `total` rows. */
  meta?: { isPartial: true };
}

export async function getPage<Row>(url: string, signal?: AbortSignal): Promise<RowPage<Row>> {
  const { body, headers } = await send<Row[]>(url, { signal });
  return {
    data: body,
    total: Number(headers.get(TOTAL)),
    ...(headers.get(PARTIAL) === 'true' && { meta: { isPartial: true } }),
  };
}

function sender(method: string): <Body>(url: string, payload?: object) => Promise<Body> {
  return async <Body>(url: string, payload = {}) => (await send<Body>(url, withJson(method, payload))).body;
}

export const post = sender('POST');
export const put = sender('PUT');
export const patch = sender('PATCH');

export async function remove(url: string): Promise<void> {
  await send(url, { method: 'DELETE' });
}

/** For a record whose absence is no error. */
export async function getIfAny<Body>(url: string): Promise<Body | null> {
  try {
    return await get<Body>(url);
  } catch (error) {
    if (hasCode(error, 'not-found')) return null;
    throw error;
  }
}
