import { type Fetcher, type FetchOptions, failure } from '@pagemill/fetch';
import type { Loaded } from './capture.js';
import { loadInBrowser, type Rendering } from './loaders/browser.js';
import { loadFromGitHub } from './loaders/github.js';
import { shortcutFor } from './loaders/github-urls.js';
import { loadOverHttp } from './loaders/http.js';

export interface LoadRequest extends FetchOptions {
  /** Has the page go through the browser. */
  rendering?: Rendering;
}

const UNASKED_304 = { ...failure('http-error', 'the server answered 304 to a plain request'), status: 304 };

/**
 * Asks for one URL, through the loader that claims it, and follows no redirect. It never throws.
 * `gate` is called before the page's own host is asked, and stops the request by giving an outcome in its place.
 */
export async function load<Stopped = never>(
  fetcher: Fetcher,
  url: string,
  request: LoadRequest,
  gate?: () => Promise<Stopped | undefined>,
): Promise<Loaded | Stopped> {
  const shortcut = shortcutFor(url);
  let loaded = shortcut && (await loadFromGitHub(fetcher, url, shortcut, request));
  if (!loaded) {
    const stopped = await gate?.();
    if (stopped) return stopped;
    const { rendering } = request;
    loaded = await (rendering ? loadInBrowser(fetcher, url, request, rendering) : loadOverHttp(fetcher, url, request));
  }
  return loaded.kind === 'not-modified' && !request.validators ? UNASKED_304 : loaded;
}
