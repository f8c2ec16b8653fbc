import { setTimeout as sleep } from 'node:timers/promises';
import { BodyBudget } from './body/budget.js';
import { receivePage } from './body/page.js';
import { receiveRelayed } from './body/relay.js';
import { receiveStream, type Streamed } from './body/stream.js';
import { cookiesFor } from './cookies.js';
import { Exchange, type Request, type StartExchange } from './exchange.js';
import { ABORTED, FetchError, type Fetched, failure } from './fetched.js';
import type { Fetcher, Followed, Opened } from './fetcher.js';
import { openPool } from './network/open-pool.js';
import type { NameResolver } from './network/resolver.js';
import { countdownOf, type FetcherSettings, type FetchOptions, type OpenOptions } from './options.js';
import { type Arrival, followRedirects } from './redirects.js';
import { relayedHeaders, requestHeaders } from './request-headers.js';
import { httpUrl, publicUrl } from './urls.js';

const BAD_URL = failure('bad-url', 'only http:// and https:// URLs can be fetched');
const FIRST_RETRY_MS = 500;
/** Someone may be waiting for a source, so a longer `Retry-After` fails it at once. */
const MAX_RETRY_WAIT_MS = 30_000;

export async function createClient(settings: FetcherSettings, resolver: NameResolver): Promise<Fetcher> {
  const pool = await openPool(settings, resolver);
  const budget = new BodyBudget();
  const running = new Set<{ cancel(): void }>();
  const closing = new AbortController();

  async function starter(url: URL, options: FetchOptions): Promise<StartExchange> {
    const headers = requestHeaders(url, options, options.cookies && (await cookiesFor(options.cookies, url)));
    return starterOf({ url, headers }, options);
  }

  function starterOf(request: Request, options: FetchOptions): StartExchange {
    return (receiver) => {
      const signal = closing.signal.aborted ? closing.signal : options.signal;
      const exchange = new Exchange(pool, { ...request, signal }, receiver, countdownOf(options));
      running.add(exchange);
      exchange.result.then(() => running.delete(exchange));
      return exchange;
    };
  }

  async function page(url: URL, options: FetchOptions): Promise<Fetched> {
    return receivePage(url, options, budget, await starter(url, options));
  }

  function openOnce(first: URL, options: OpenOptions, isRetry: boolean): Promise<Arrival<Streamed>> {
    return followRedirects(first, { ...options, accept: options.accept ?? '*/*' }, async (url, hop) => {
      if (options.waitForTurn && (isRetry || url !== first)) {
        await options.waitForTurn(publicUrl(url)).catch(() => Promise.reject(new FetchError(ABORTED)));
      }
      return receiveStream(url, hop, await starter(url, hop));
    }) as Promise<Arrival<Streamed>>;
  }

  return {
    async request(location, options = {}): Promise<Fetched> {
      const url = httpUrl(location);
      return url ? page(url, options) : BAD_URL;
    },

    async follow(location, options = {}): Promise<Followed> {
      const first = httpUrl(location);
      if (!first) return { url: location.replace(/\/\/.*@/, '//'), redirected: false, fetched: BAD_URL };
      return followRedirects<Followed['fetched']>(first, options, page);
    },

    async open(location, options = {}): Promise<Opened> {
      const first = httpUrl(location);
      if (!first) throw new FetchError(BAD_URL);
      for (let attempt = 0; ; attempt++) {
        const { url, fetched } = await openOnce(first, options, attempt > 0);
        if (fetched.kind === 'stream') return { url, contentType: fetched.contentType, body: fetched.body };
        const mayPass = fetched.kind === 'retry' && fetched.host !== 'unreachable';
        const waitMs = mayPass ? (fetched.afterMs ?? FIRST_RETRY_MS * 2 ** attempt) : Number.POSITIVE_INFINITY;
        if (attempt >= (options.retries ?? 2) || waitMs > MAX_RETRY_WAIT_MS) throw new FetchError(fetched);
        const signal = AbortSignal.any(options.signal ? [options.signal, closing.signal] : [closing.signal]);
        await sleep(waitMs, undefined, { signal }).catch(() => Promise.reject(new FetchError(ABORTED)));
      }
    },

    relay(url, request, options) {
      const headers = relayedHeaders(url, request.headers, options);
      return receiveRelayed(url, options, starterOf({ ...request, url, headers }, options));
    },

    async close(): Promise<void> {
      closing.abort();
      for (const exchange of running) exchange.cancel();
      resolver.cancel();
      await pool.close();
    },
  };
}
