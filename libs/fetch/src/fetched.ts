import { REASONS, type ReasonsOf } from '@pagemill/core';
import type { Cookies } from './cookies.js';

export type FetchReason = ReasonsOf<
  | 'not-found'
  | 'gone'
  | 'unauthorized'
  | 'forbidden'
  | 'bot-challenge'
  | 'rate-limited'
  | 'server-error'
  | 'http-error'
  | 'timeout'
  | 'connection'
  | 'dns'
  | 'tls'
  | 'proxy'
  | 'private-address'
  | 'input-limit'
  | 'truncated'
  | 'bad-url'
  | 'bad-header'
  | 'bad-response'
  | 'bad-redirect'
  | 'too-many-redirects'
  | 'aborted'
  | 'no-browser'
  | 'render-failed'
>;

export type Validators = { etag?: string; lastModified?: string };

interface Cause {
  reason: FetchReason;
  /** One line, free of credentials and header values. */
  message: string;
  /** The HTTP status, where it is the cause. */
  status?: number;
}

interface RetryAdvice {
  afterMs?: number;
  /** What this says of the whole host. */
  host?: 'throttled' | 'unreachable';
  /** pagemill itself was the cause, so this should not count as an attempt. */
  blameless?: true;
}

export type Failure =
  ({ kind: 'gone' } & Cause) | ({ kind: 'failed' } & Cause) | ({ kind: 'retry' } & RetryAdvice & Cause);

export type Redirect = { kind: 'redirect'; location: string; permanent: boolean; cookies?: Cookies };

/** Whole up to 1 MiB. A larger body streams, as fast as it is read, and throws `FetchError` if it does not arrive whole. */
export type Body = Uint8Array | AsyncIterable<Uint8Array>;

/** A body that has arrived whole, as it was sent. It is plain data, and can cross to a thread. */
export interface Compressed {
  bytes: Uint8Array;
  /** The codings to undo, in order. */
  codings: string[];
  /** The most that it may come to without a stream. */
  maxBytes: number;
}

export interface PageResponse {
  kind: 'page';
  status: number;
  body: Body;
  /** With `leaveCompressed`. `body` then streams, and need be read only if `tryDecompress` gives nothing for this. */
  compressed?: Compressed;
  /**
   * Call this when done with the page, whether or not its body was read. Until then a streamed body keeps its
   * connection, and a large one counts against the memory that all bodies share.
   */
  release(): void;
  contentType?: string;
  contentLanguage?: string;
  /** The `Refresh` header. */
  refresh?: string;
  /** For the next request, should the page turn out to be a redirect. */
  cookies?: Cookies;
  validators: Validators;
  noindex: boolean;
  nofollow: boolean;
}

/** A response as it came, for a browser to make sense of. Only its compression is undone. */
export interface Relayed {
  kind: 'relayed';
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: Uint8Array;
  /** What the status would mean for a page, from 400 up. */
  refusal?: Failure;
}

export type Fetched =
  PageResponse | Redirect | { kind: 'not-modified' } | { kind: 'unsupported'; message: string } | Failure;

export function failure(reason: FetchReason, message: string, details?: RetryAdvice & { status?: number }): Failure {
  const { removes, retried } = REASONS[reason];
  return { kind: removes ? 'gone' : retried ? 'retry' : 'failed', reason, message, ...details };
}

/** A failure that won't pass, though others of its reason may. */
export function lastingFailure(reason: FetchReason, message: string): Failure {
  return { kind: 'failed', reason, message };
}

export function overLimit(maxBytes: number): Failure {
  return failure('input-limit', `the body is larger than the limit of ${maxBytes.toLocaleString('en-US')} bytes`);
}

export const TRUNCATED: Failure = failure('truncated', 'the body was cut off before its end');
export const ABORTED: Failure = failure('aborted', 'the request was cancelled');

/** A failure as an exception, for streams and callbacks, which can't return one. */
export class FetchError extends Error {
  override readonly name = 'FetchError';
  readonly code: FetchReason;
  readonly failure: Failure;

  constructor(cause: Failure) {
    super(cause.message);
    this.code = cause.reason;
    this.failure = cause;
  }
}
