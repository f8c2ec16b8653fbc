import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULTS, type SourceOptions } from '@pagemill/core';
import type { FetchOptions } from '@pagemill/fetch';
import { hostOf } from '@pagemill/sources';
import type { PipelineQueue } from './messages.js';
import { hostLimits, pageOptionsFor } from './options.js';
import { headersFor, type Secrets } from './secrets.js';

/** How a run asks for `url`, which is `requested` itself or where its redirects led. */
export function requestOptions(
  options: SourceOptions,
  secrets: Secrets,
  url: string,
  requested: string,
): FetchOptions & { userAgent: string } {
  const { timeoutMs, userAgent, maxInputBytes } = pageOptionsFor(options, hostOf(url));
  return {
    timeoutMs,
    userAgent: userAgent ?? DEFAULTS.userAgent,
    maxBytes: maxInputBytes,
    headers: headersFor(options, secrets, url, requested),
  };
}

/** Paces the requests that are no jobs, such as for a sitemap, so that they too count toward their host's rate. */
export function pacer(
  queue: PipelineQueue,
  options: SourceOptions,
  signal?: AbortSignal,
): (url: string) => Promise<void> {
  return async (url) => {
    const host = hostOf(url);
    await sleep(await queue.reserve(host, hostLimits(pageOptionsFor(options, host))), undefined, { signal });
  };
}
