import { expandHeaders, type OptionsFor } from '@pagemill/core';
import { checkSettings, ExtractError, type Extraction, extractAsync } from '@pagemill/extract';
import {
  collectBody,
  createFetcher,
  FetchError,
  type Fetcher,
  type Followed,
  type Shortcut,
  shortcutFor,
} from '@pagemill/fetch';
import { parseUrl, redactUrl } from '@pagemill/sources';

export interface FetchPageOptions extends OptionsFor<'page'> {
  signal?: AbortSignal;
}

export interface FetchedPage extends Extraction {
  /** Where the page was found, after redirects. */
  url: string;
  requestedUrl: string;
  redirected: boolean;
}

/** Connections are kept between calls. An idle one doesn't hold the process open. */
const fetchers = new Map<boolean, Fetcher>();

function fetcherFor(allowPrivate: boolean): Fetcher {
  const fetcher = fetchers.get(allowPrivate) ?? createFetcher({ allowPrivate });
  fetchers.set(allowPrivate, fetcher);
  return fetcher;
}

async function follow(
  fetcher: Fetcher,
  url: string,
  options: FetchPageOptions,
): Promise<Followed & { shortcut?: Shortcut }> {
  const { timeoutMs, userAgent, headers, signal, maxInputBytes: maxBytes } = options;
  const request = { timeoutMs, userAgent, signal, maxBytes };
  const shortcut = shortcutFor(url);
  if (shortcut) {
    const { fetched } = await fetcher.follow(shortcut.url, request);
    if (fetched.kind !== 'gone') return { url: redactUrl(url), redirected: false, fetched, shortcut };
  }
  return fetcher.follow(url, { ...request, headers: headers && expandHeaders(headers, new URL(url).host) });
}

/** Fetches one page and extracts it. Throws `FetchError` or `ExtractError`, each with a `code`. */
export function fetchPage(url: string | URL, options: FetchPageOptions = {}): Promise<FetchedPage> {
  return fetchPageWith(fetcherFor(options.allowPrivate === true), url, options);
}

export async function fetchPageWith(
  fetcher: Fetcher,
  url: string | URL,
  options: FetchPageOptions,
): Promise<FetchedPage> {
  checkSettings(options);
  const { timeoutMs = 1 } = options;
  if (!(timeoutMs > 0 && timeoutMs < 2 ** 31))
    throw new ExtractError('invalid-limits', 'timeoutMs must be above 0 and under 24 days');
  const requested = parseUrl(`${url}`);
  if (!requested)
    throw new FetchError({ kind: 'failed', reason: 'bad-url', message: 'the URL must be an http or https one' });

  const { url: found, redirected, fetched, shortcut } = await follow(fetcher, requested, options);
  if (fetched.kind === 'unsupported') throw new ExtractError('unsupported-content', fetched.message);
  if (fetched.kind === 'not-modified') {
    throw new FetchError({
      kind: 'failed',
      reason: 'http-error',
      status: 304,
      message: 'the server answered 304, with no page',
    });
  }
  if (fetched.kind !== 'page') throw new FetchError(fetched);
  const contentType = shortcut?.contentType ?? fetched.contentType;
  const extraction = await collectBody(fetched.body)
    .then((body) => extractAsync(body, { ...options, url: shortcut?.baseUrl ?? found, contentType }))
    .finally(fetched.release);
  if (shortcut) Object.assign(extraction.metadata, shortcut.metadata, { url: found });
  return Object.assign(extraction, { url: found, requestedUrl: redactUrl(requested), redirected });
}
