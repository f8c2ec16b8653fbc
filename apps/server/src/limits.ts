import { ApiError } from '@pagemill/api';
import type { MiddlewareHandler } from 'hono';

/** A list of URLs, and so the body of a request that starts a run. */
export const MAX_LIST_BYTES = 10 * 2 ** 20;
export const MAX_LIST_URLS = 100_000;
/** Each is a record of the corpus, and costs a request to open. More belong in a list. */
export const MAX_SOURCES = 100;
export const MAX_OPEN_RUNS = 250;
export const MAX_OPEN_REQUESTS = 1000;
/** A request holds one of its host's slots for this long at most, unless the server's own limit is longer. */
export const MAX_TIMEOUT_MS = 5 * 60_000;
/** A host's strictest rate holds for all callers, and a turn once booked outlasts its run. */
export const MIN_HOST_RATE = 1 / 60;
/** Further uploads wait, unread, so that their bytes stay with their senders. */
export const UPLOADS_AT_ONCE = 8;

export function limitOpenRequests(most: number): MiddlewareHandler {
  let open = 0;
  return async (_, next) => {
    if (open >= most) throw new ApiError(429, 'too-many-requests', `${most} requests are waiting already`);
    open++;
    await next().finally(() => open--);
  };
}
