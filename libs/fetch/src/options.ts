import { DEFAULTS } from '@pagemill/core';
import type { Cookies } from './cookies.js';
import { Countdown } from './countdown.js';
import type { Validators } from './fetched.js';

export const MAX_REDIRECTS = 10;
/** The longest pause that a site can ask for, by `Retry-After` or `Crawl-delay`. */
export const MAX_WAIT_MS = 300_000;

export interface FetcherSettings {
  /** Opens private and loopback addresses. Link-local ones stay closed. */
  allowPrivate?: boolean;
  /**
   * For a process that fetches a few pages and ends. It stops V8, process-wide, from optimising WebAssembly: V8 would
   * spend over 100 ms on undici's HTTP parser, and the process couldn't exit until it was done.
   */
  shortLived?: boolean;
  /** The most connections, busy and idle. By default, as many as the limit on open files leaves room for. */
  maxConnections?: number;
  /** How long an unused connection is kept. */
  idleMs?: number;
  /** Where the proxy and DNS variables are read; `process.env` by default. */
  env?: NodeJS.ProcessEnv;
}

export interface FetchOptions {
  /** For the whole exchange, from the name lookup to the last byte. Waiting for pagemill itself does not count. */
  timeoutMs?: number;
  /** The largest body, after decompression. */
  maxBytes?: number;
  /** Leaves a small page as it was sent, for a caller that may not need it, or will read it later or on another thread. */
  leaveCompressed?: boolean;
  userAgent?: string;
  /** Sent to the origin of the requested URL alone. They replace default headers of the same name. */
  headers?: Record<string, string>;
  validators?: Validators;
  /** What the redirects so far have set, as the last of them returned it. */
  cookies?: Cookies;
  accept?: string;
  signal?: AbortSignal;
  /** What is left of `timeoutMs`. `followRedirects` sets it, so that all hops share one time-out. */
  countdown?: Countdown;
}

/** A stream has no size limit unless `maxBytes` is given, and `timeoutMs` starts again with every 64 KiB. */
export interface OpenOptions extends Omit<FetchOptions, 'validators'> {
  /** How often to ask again after a failure that may pass; 2 by default. */
  retries?: number;
  /** Awaited before each redirect's hop and each retry, so that the caller can pace them. */
  waitForTurn?(url: string): Promise<void>;
}

export function countdownOf({ countdown, timeoutMs = DEFAULTS.timeoutMs }: FetchOptions): Countdown {
  return countdown ?? new Countdown(timeoutMs);
}
