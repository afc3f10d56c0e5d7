import { PROBLEM_STATUS, type Problem, type ProblemCode } from '@quorate/contract';
import { STATUS_CODES } from 'node:http';

export type FieldError = NonNullable<Problem['errors']>[number];

/** How many faults there are is up to the caller, so an answer reports only the first ones. */
const MAX_FIELD_ERRORS = 20;
const MAX_QUOTED_LENGTH = 200;

/** A failure that the caller is told about. Its message gives the cause and the cure. */
export class ApiProblem extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    private readonly extensions: Pick<Problem, 'errors' | 'currentRevision'> = {},
  ) {
    super(detail);
  }

  static invalid(faults: FieldError[]): ApiProblem {
    const errors = faults.slice(0, MAX_FIELD_ERRORS).map(({ field, message }) => ({ field: shorten(field), message }));
    const more = faults.length > 1 ? ` (and ${faults.length - 1} more)` : '';
    return new ApiProblem('invalid-request', `${errors[0].field}: ${errors[0].message}${more}`, { errors });
  }

  toJSON(): Problem {
    const status = PROBLEM_STATUS[this.code];
    const title = STATUS_CODES[status] ?? this.code;
    return { type: 'about:blank', title, status, code: this.code, detail: this.message, ...this.extensions };
  }
}

export function shorten(text: string, maxLength = MAX_QUOTED_LENGTH): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength).replace(/\p{Surrogate}$/u, '')}…`;
}
