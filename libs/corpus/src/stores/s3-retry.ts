import { setTimeout as sleep } from 'node:timers/promises';
import pRetry, { type RetryContext } from 'p-retry';
import { CorpusError } from '../errors.js';
import { statusOf } from './s3-client.js';

/** Enough to read a million objects while one request in five fails. Together the pauses take about 8 s. */
const BACKOFF = { retries: 12, minTimeout: 15, maxTimeout: 1000, randomize: true, maxRetryTime: 45_000 };
const RETRIES_IF_UNREACHABLE = 2;
/** 409 is S3's answer to a conditional write that met another request. It says nothing of whether the key exists. */
const PASSING_STATUSES = new Set([408, 409, 429, 500, 502, 503, 504]);
const UNREACHABLE = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EHOSTUNREACH', 'ENETUNREACH']);
const REWRITE_INTERVAL_MS = 1050;

function isWorthRetrying({ error, attemptNumber }: RetryContext): boolean {
  if (error instanceof CorpusError || error.name === 'CredentialsProviderError' || error.name === 'AbortError')
    return false;
  // Only a socket's failure has a code. It has a status too, where an answer broke off.
  const { code } = error as NodeJS.ErrnoException;
  if (code) return !UNREACHABLE.has(code) || attemptNumber <= RETRIES_IF_UNREACHABLE;
  const status = statusOf(error);
  if (status === undefined || PASSING_STATUSES.has(status)) return true;
  // The SDK has set its clock by the refusal.
  return error.name === 'RequestTimeTooSkewed' || error.name === 'RequestTimeout';
}

/** The SDK's own retries are off: they leave out a body that breaks off, and would resend a write unasked. */
export function withRetries<T>(request: () => Promise<T>): Promise<T> {
  return pRetry(request, { ...BACKOFF, shouldRetry: isWorthRetrying });
}

/** Cloudflare R2 takes one write a second to a key, and answers 429 to more. After one such answer, they are spaced. */
export class RewritePacer {
  /** When each key of the last second was written, oldest first. */
  readonly #written = new Map<string, number>();
  #isLimited = false;

  async write<T>(key: string, send: () => Promise<T>): Promise<T> {
    const wait = (this.#written.get(key) ?? -Infinity) + REWRITE_INTERVAL_MS - performance.now();
    if (this.#isLimited && wait > 0) await sleep(wait);
    try {
      return await send();
    } catch (error) {
      this.#isLimited ||= statusOf(error) === 429;
      throw error;
    } finally {
      this.#note(key);
    }
  }

  #note(key: string): void {
    const now = performance.now();
    this.#written.delete(key);
    for (const [old, at] of this.#written) {
      if (now - at < REWRITE_INTERVAL_MS) break;
      this.#written.delete(old);
    }
    this.#written.set(key, now);
  }
}
