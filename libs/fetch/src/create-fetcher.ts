import type { Fetcher } from './fetcher.js';
import type { FetcherSettings } from './options.js';

/** The HTTP client is loaded by the first request, so a program that fetches nothing doesn't pay for it. */
export function createFetcher(settings: FetcherSettings = {}): Fetcher {
  let loading: Promise<Fetcher> | undefined;
  const client = (): Promise<Fetcher> => {
    loading ??= import('./client.js').then(({ createClient }) => createClient(settings));
    return loading;
  };
  return {
    request: async (url, options) => (await client()).request(url, options),
    follow: async (url, options) => (await client()).follow(url, options),
    open: async (url, options) => (await client()).open(url, options),
    relay: async (url, request, options) => (await client()).relay(url, request, options),
    close: async () => (await loading)?.close(),
  };
}
