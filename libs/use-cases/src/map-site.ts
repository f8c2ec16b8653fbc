import type { Options } from '@pagemill/core';
import { sitemapUrls } from '@pagemill/pipeline';
import { hostWithoutWww, normalizeUrl } from '@pagemill/sources';
import type { Backend } from './backend.js';
import { convertUrl, PageError } from './convert-page.js';

const PROBE_MS = 10_000;

export interface MapOptions {
  /** Whether to read the site's sitemaps, beside or in place of the first page's links. */
  sitemap: 'include' | 'skip' | 'only';
  limit: number;
  isWanted(url: string): boolean;
  signal?: AbortSignal;
}

/** The URLs on a site's host that are known without crawling it. */
export async function mapSite(backend: Backend, site: string, options: MapOptions): Promise<string[]> {
  const { sitemap, limit, isWanted, signal } = options;
  const { defaults, queue, allowPrivate } = backend.parts;
  const found = new Set<string>();
  let [root, failure]: [string, unknown] = [normalizeUrl(site), undefined];
  const add = (url: string): void => {
    if (found.size < limit && hostWithoutWww(url) === hostWithoutWww(root) && isWanted(url)) found.add(url);
  };
  if (sitemap !== 'only') {
    try {
      const { url, outlinks = [] } = await convertUrl(backend, site, {}, { extras: ['outlinks'], signal });
      root = normalizeUrl(url);
      for (const link of [root, ...outlinks]) add(normalizeUrl(link));
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      failure = error;
    }
  }
  if (sitemap !== 'skip') {
    for await (const url of sitemapUrls(root, defaults, { queue, allowPrivate, signal })) {
      add(url);
      if (found.size === limit) break;
    }
  }
  if (failure && found.size === 0) throw failure;
  return [...found];
}

/** Whether a site plainly has no sitemap, as against one that can't be read just now. */
export async function lacksSitemap(backend: Backend, site: string, { headers }: Options): Promise<boolean> {
  const signal = AbortSignal.timeout(PROBE_MS);
  const listed = await mapSite(backend, site, { sitemap: 'only', limit: 1, isWanted: () => true, signal }).catch(
    () => [],
  );
  if (listed.length > 0 || signal.aborted) return false;
  return convertUrl(backend, new URL('/sitemap.xml', site).href, { headers }, { signal }).then(
    ({ contentType }) => contentType.includes('html'),
    ({ code }: PageError) => code === 'not-found' || code === 'gone',
  );
}
