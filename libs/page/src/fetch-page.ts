import { createRenderer, type Renderer } from '@pagemill/browser';
import { expandHeaders, extractionSettings, OptionError, type OptionsFor, values } from '@pagemill/core';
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
import { type LoadRequest, load } from './load.js';
import { isShell, type Rendering } from './loaders/browser.js';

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

/** Long enough for a loop of calls to share a browser, and short enough for a program to end without a wait. */
const BROWSER_IDLE_MS = 200;
/** One page has no host limits, and gets as many connections as a browser would open. */
const REQUESTS_AT_ONCE = 6;
const renderers = new Map<string | undefined, Renderer>();

function renderingOf(options: FetchPageOptions): Rendering {
  const { browser } = options;
  const renderer = renderers.get(browser) ?? createRenderer({ browser, idleMs: BROWSER_IDLE_MS });
  renderers.set(browser, renderer);
  return { renderer, options, session: crypto.randomUUID(), turns: { atOnce: REQUESTS_AT_ONCE } };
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
  const { render = 'never' } = options;
  if (!['never', 'auto', 'always'].includes(render)) throw new OptionError('`render` is never, auto or always');
  if (options.waitFor && render === 'never') throw new OptionError('`waitFor` is for a rendered page; add `render`');
  const requested = parseUrl(`${typed}`);
  if (!requested) throw new FetchError(failure('bad-url', 'the URL must be an http or https one'));

  const first = new URL(requested);
  const readOnce = async (hop: URL, request: LoadRequest): Promise<Hop> => {
    const loaded = await load(fetcher, hop.href, request);
    if (loaded.kind !== 'capture') return loaded;
    const reading = await convert(loaded.capture, settings).finally(loaded.release);
    return reading.kind === 'redirect' ? redirectOf(reading, loaded.capture) : reading;
  };
  const read = async (hop: URL, request: FetchOptions): Promise<Hop> => {
    const plain = render === 'always' ? undefined : await readOnce(hop, request);
    if (plain && !(render === 'auto' && isShell(plain))) return plain;
    return readOnce(hop, { ...request, rendering: renderingOf(options) });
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
