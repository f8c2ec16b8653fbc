import type { Renderer, RenderRequest } from '@pagemill/browser';
import { extractionSettings, type PageOptions } from '@pagemill/core';
import { htmlTypeOf, type Reading } from '@pagemill/extract';
import { collectBody, FetchError, type Fetcher, type FetchOptions } from '@pagemill/fetch';
import type { Capture, Loaded } from '../capture.js';
import { convert } from '../convert.js';
import { loadOverHttp } from './http.js';

/** What it takes to load a page through the browser. */
export interface Rendering extends Pick<RenderRequest, 'session' | 'turns' | 'allows'> {
  renderer: Renderer;
  options: PageOptions;
}

/** A site may answer the usual `Accept` with Markdown, which has no scripts to run. */
const HTML_FIRST = 'text/html, application/xhtml+xml, */*;q=0.8';

/** Whether a page, as its server sends it, has nothing to show until its scripts run. */
export function isShell(page: { kind: string; reason?: string }): boolean {
  return page.kind === 'refused' && page.reason === 'script-only';
}

/** A refresh is followed as it is without a browser, and a challenge's scripts are never run. */
function needsBrowser(reading: Reading, { render }: PageOptions): boolean {
  if (render !== 'always') return isShell(reading);
  return reading.kind !== 'redirect' && !(reading.kind === 'refused' && reading.reason === 'bot-challenge');
}

/** Fetches a page as any other, so that its status, redirects and type count as ever, and then runs its scripts. */
export async function loadInBrowser(
  fetcher: Fetcher,
  url: string,
  request: FetchOptions,
  { renderer, options, ...perRequest }: Rendering,
): Promise<Loaded> {
  const accept = options.render === 'always' ? HTML_FIRST : undefined;
  const loaded = await loadOverHttp(fetcher, url, { ...request, accept });
  if (loaded.kind !== 'capture') return loaded;
  let body: Uint8Array;
  try {
    body = await collectBody(loaded.capture.body);
  } catch (error) {
    loaded.release();
    if (error instanceof FetchError) return error.failure;
    throw error;
  }
  const sent: Capture = { ...loaded.capture, body };
  const address = new URL(url);
  const contentType = htmlTypeOf(body, address, sent.contentType, options.charset);
  if (!contentType || !needsBrowser(await convert(sent, extractionSettings(options)), options)) {
    return { ...loaded, capture: sent };
  }

  loaded.release();
  const shell = { url: address, body, contentType, cookies: sent.cookies };
  const rendered = await renderer.render(shell, { ...request, ...perRequest, fetcher, waitFor: options.waitFor });
  if (rendered.kind !== 'rendered') return rendered;
  const capture: Capture = {
    ...sent,
    body: Buffer.from(rendered.html),
    contentType: 'text/html; charset=utf-8',
    baseUrl: rendered.url === sent.url ? undefined : rendered.url,
    // They describe the shell, which stays the same while the page changes.
    validators: {},
  };
  return { ...loaded, capture };
}
