import { expandHeaders, extractionSettings, type OptionsFor, values } from '@pagemill/core';
import { checkSettings, ExtractError, type Extraction, type Reading } from '@pagemill/extract';
import {
  createFetcher,
  type Failure,
  FetchError,
  type Fetcher,
  type FetchOptions,
  failure,
  followRedirects,
} from '@pagemill/fetch';
import { parseUrl, redactUrl } from '@pagemill/sources';
import type { Loaded } from './capture.js';
import { convert, redirectOf } from './convert.js';
import { load } from './load.js';

export interface FetchPageOptions extends OptionsFor<'page'> {
  signal?: AbortSignal;
}

export interface FetchedPage extends Extraction {
  /** Where the page was found, after redirects. */
  url: string;
  requestedUrl: string;
  redirected: boolean;
}

/** What one request of a chain comes to. */
type Hop = Exclude<Reading, { kind: 'redirect' }> | Exclude<Loaded, { kind: 'capture' }>;

/** Connections are kept between calls. An idle one doesn't hold the process open. */
const fetchers = new Map<boolean, Fetcher>();

function fetcherFor(allowPrivate: boolean): Fetcher {
  const fetcher = fetchers.get(allowPrivate) ?? createFetcher({ allowPrivate });
  fetchers.set(allowPrivate, fetcher);
  return fetcher;
}

/** Fetches one page and extracts it. Throws `FetchError` or `ExtractError`, each with a `code`. */
export function fetchPage(url: string | URL, options: FetchPageOptions = {}): Promise<FetchedPage> {
  return fetchPageWith(fetcherFor(options.allowPrivate === true), url, options);
}

export async function fetchPageWith(
  fetcher: Fetcher,
  typed: string | URL,
  options: FetchPageOptions,
): Promise<FetchedPage> {
  const settings = extractionSettings(options);
  checkSettings(settings);
  const requested = parseUrl(`${typed}`);
  if (!requested) throw new FetchError(failure('bad-url', 'the URL must be an http or https one'));

  const first = new URL(requested);
  const read = async (hop: URL, request: FetchOptions): Promise<Hop> => {
    const loaded = await load(fetcher, hop.href, request);
    if (loaded.kind !== 'capture') return loaded;
    const reading = await convert(loaded.capture, settings).finally(loaded.release);
    return reading.kind === 'redirect' ? redirectOf(reading, loaded.capture) : reading;
  };
  const { url, redirected, fetched: answer } = await followRedirects(first, requestOf(options, first.host), read);
  if (answer.kind === 'content') {
    return Object.assign(answer.extraction, { url, requestedUrl: redactUrl(requested), redirected });
  }
  if (answer.kind === 'refused') throw answer.error;
  if (answer.kind === 'unsupported') throw new ExtractError('unsupported-content', answer.message);
  // No validators were sent, so nothing comes back as not modified.
  throw new FetchError(answer as Failure);
}

function requestOf(
  { timeoutMs, userAgent, headers, signal, maxInputBytes }: FetchPageOptions,
  host: string,
): FetchOptions {
  if (timeoutMs !== undefined && !(timeoutMs > 0 && timeoutMs <= values.LONGEST_TIMER_MS)) {
    throw new ExtractError('invalid-limits', '`timeoutMs` must be above 0 and under 24 days');
  }
  return { timeoutMs, userAgent, signal, maxBytes: maxInputBytes, headers: headers && expandHeaders(headers, host) };
}
