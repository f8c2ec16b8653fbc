import { sitemapUrls } from '@pagemill/pipeline';
import { hostOf, normalizeUrl } from '@pagemill/sources';
import type { Backend } from './backend.js';
import { convertUrl, PageError } from './convert-page.js';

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
  const bareHost = (url: string): string => hostOf(url).replace(/^www\./, '');
  const found = new Set<string>();
  let [root, failure]: [string, unknown] = [normalizeUrl(site), undefined];
  const add = (url: string): void => {
    if (found.size < limit && bareHost(url) === bareHost(root) && isWanted(url)) found.add(url);
  };
  if (sitemap !== 'only') {
    try {
      const { url, outlinks = [] } = await convertUrl(backend, site, {}, ['outlinks']);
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
