import type { SourceOptions } from '@pagemill/core';
import { createFetcher } from '@pagemill/fetch';
import { checkSourceOptions } from '../check-options.js';
import { RobotsCache } from '../robots-cache.js';
import { collectSecrets, type Secrets } from '../secrets.js';
import { SeedReader } from './read-seeds.js';
import type { Producing } from './start-run.js';

/** The URLs in a site's sitemaps, read at its host's pace. A sitemap that can't be read gives none. */
export async function* sitemapUrls(
  site: string,
  given: SourceOptions,
  { queue, allowPrivate, signal }: Pick<Producing, 'queue' | 'allowPrivate' | 'signal'>,
): AsyncGenerator<string> {
  const options = checkSourceOptions({ ...given, sitemap: true });
  const secrets: Secrets = {};
  collectSecrets(options, secrets);
  const fetcher = createFetcher({ allowPrivate });
  const robots = new RobotsCache(queue.cache, fetcher);
  const asker = { run: crypto.randomUUID(), started: new Date().toISOString() };
  const reader = new SeedReader({ queue, fetcher, robots, secrets, signal, asker });
  try {
    for await (const { urls } of reader.read({ name: site, location: site, options })) yield* urls;
  } finally {
    await fetcher.close();
  }
}
