import type { Fetcher } from './fetcher.js';
import type { FetcherSettings, FetchOptions } from './options.js';
import { bareHost, httpUrl } from './urls.js';

/** undici takes about as long to load as a name takes to resolve, so the first name is asked for beforehand. */
async function loadClient(settings: FetcherSettings, first?: URL): Promise<Fetcher> {
  const { NameResolver } = await import('./network/resolver.js');
  const resolver = new NameResolver(settings.env ?? process.env);
  if (first) resolver.resolve(bareHost(first)).catch(() => {});
  return (await import('./client.js')).createClient(settings, resolver);
}

/** The HTTP client is loaded by the first request, so a program that fetches nothing doesn't pay for it. */
export function createFetcher(settings: FetcherSettings = {}): Fetcher {
  let loading: Promise<Fetcher> | undefined;
  const client = (url: string | URL, { signal }: FetchOptions = {}): Promise<Fetcher> => {
    loading ??= loadClient(settings, signal?.aborted ? undefined : httpUrl(`${url}`));
    return loading;
  };
  return {
    request: async (url, options) => (await client(url, options)).request(url, options),
    follow: async (url, options) => (await client(url, options)).follow(url, options),
    open: async (url, options) => (await client(url, options)).open(url, options),
    relay: async (url, request, options) => (await client(url, options)).relay(url, request, options),
    close: async () => (await loading)?.close(),
  };
}
