import type { ContentfulStatusCode } from 'hono/utils/http-status';

/** A request that is refused for what it is, and not for what it found. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly status: ContentfulStatusCode,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The statuses of the libs' error codes. */
const STATUSES: Record<string, ContentfulStatusCode> = {
  'invalid-options': 400,
  'invalid-argument': 400,
  'invalid-limits': 400,
  'no-change': 404,
  'no-corpus': 404,
  'no-document': 404,
  'no-run': 404,
  'missing-secret': 409,
  'nothing-to-do': 409,
  'unreadable-source': 422,
  'no-sink': 503,
  'no-worker': 503,
  'run-lost': 503,
  unavailable: 503,
  'no-turn': 504,
};

export function asApiError(error: Error & { code?: unknown }): ApiError {
  if (error instanceof ApiError) return error;
  const code = typeof error.code === 'string' ? error.code : 'unexpected';
  const status = error.name === 'PageError' ? 422 : Object.hasOwn(STATUSES, code) ? STATUSES[code] : 500;
  return new ApiError(status, code, error.message);
}
