import { ApiError, callerSignal, type Route, route } from '@pagemill/api';
import { DEFAULTS, type Options } from '@pagemill/core';
import type { Extra } from '@pagemill/page';
import { type Backend, convertUrl, lacksSitemap, mapSite, type QueuedRun } from '@pagemill/use-cases';
import type { Context } from 'hono';
import * as z from 'zod';
import { MAX_LIST_BYTES } from '../limits.js';
import { allowed } from '../remote-options.js';
import { crawlSite, ingestList } from '../start-run.js';
import { jobErrors, jobStatus, metadataOf, stateOf } from './jobs.js';
import { batchBody, crawlBody, mapBody, pageOptionsOf, scrapeBody, typedUrl } from './options.js';
import { escapeGlob, globsOf } from './path-patterns.js';

const EXTRA_OF: Record<string, Extra[]> = { markdown: [], html: ['html'], links: ['outlinks'], images: ['images'] };
const MAP_TIMEOUT_MS = 60_000;
/** Their shapes are Firecrawl's to document. */
const returns = z.unknown();

export function firecrawlErrorBody({ code, message }: ApiError): object {
  return { success: false, code, error: message };
}

/** Firecrawl's are upper bounds, so the server's own limits hold where they are stricter. */
function pace(backend: Backend, { maxConcurrency, delay }: { maxConcurrency?: number; delay?: number }): Options {
  const { hostConcurrency, hostRate } = { ...DEFAULTS, ...backend.parts.defaults };
  return {
    hostConcurrency: maxConcurrency && Math.min(maxConcurrency, hostConcurrency),
    hostRate: delay ? Math.min(1 / delay, hostRate || Number.POSITIVE_INFINITY) : undefined,
  };
}

function crawlOptionsOf(body: z.infer<typeof crawlBody>): Options {
  const { url, includePaths = [], excludePaths = [], crawlEntireDomain, sitemap, limit, maxDiscoveryDepth } = body;
  const below = new URL(url).pathname.replace(/\/[^/]*\.\w+$|\/$/, '');
  const ownTree = crawlEntireDomain || !below ? undefined : [`${escapeGlob(below)}/**`];
  return {
    ...pageOptionsOf(body.scrapeOptions),
    limit,
    sitemap: sitemap !== 'skip',
    depth: maxDiscoveryDepth,
    match: includePaths.length > 0 ? includePaths.flatMap(globsOf) : ownTree,
    exclude: excludePaths.length > 0 ? excludePaths.flatMap(globsOf) : undefined,
    keepDuplicates: body.deduplicateSimilarURLs === false || undefined,
  };
}

function started({ run }: QueuedRun, context: Context): object {
  return { success: true, id: run, url: `${context.req.url.split('?')[0]}/${run}` };
}

function jobRoutes(backend: Backend, path: '/v2/crawl' | '/v2/batch/scrape'): Route[] {
  return [
    route({
      method: 'get',
      path: `${path}/:id`,
      summary: 'Its state, and a page of its documents',
      returns,
      handle: ({ params, context }) => jobStatus(backend, params.id, new URL(context.req.url), path !== '/v2/crawl'),
    }),
    route({
      method: 'get',
      path: `${path}/:id/errors`,
      summary: 'The URLs that gave no document',
      returns,
      handle: ({ params }) => jobErrors(backend, params.id),
    }),
    route({
      method: 'delete',
      path: `${path}/:id`,
      summary: 'Cancel it',
      returns,
      handle: async ({ params }) => ({ success: true, status: stateOf(await backend.cancel(params.id)) }),
    }),
  ];
}

/** Firecrawl's v2 routes, on the same use cases as our own. */
export function firecrawlRoutes(backend: Backend): Route[] {
  return [
    route({
      method: 'post',
      path: '/v2/scrape',
      summary: 'One page',
      body: scrapeBody,
      returns,
      async handle({ body: { url, formats = ['markdown'], ...given }, context }) {
        const extras = formats.flatMap((format) => EXTRA_OF[format]);
        const page = await convertUrl(backend, url, allowed(backend, pageOptionsOf(given)), {
          extras,
          signal: callerSignal(context),
        });
        const data = {
          markdown: formats.includes('markdown') || formats.length === 0 ? page.markdown : undefined,
          html: page.html,
          links: page.outlinks,
          images: page.images?.map((image) => image.url),
          metadata: { ...metadataOf(page.metadata, page.requestedUrl, page.status), contentType: page.contentType },
        };
        return { success: true, data };
      },
    }),
    route({
      method: 'post',
      path: '/v2/batch/scrape',
      summary: 'Start an ingest of a list',
      body: batchBody,
      maxBodyBytes: MAX_LIST_BYTES,
      returns,
      async handle({ body, context }) {
        const [urls, invalidURLs]: string[][] = [[], []];
        for (const typed of body.urls) {
          const { data: url } = typedUrl.safeParse(typed);
          (url ? urls : invalidURLs).push(url ?? typed);
        }
        if (invalidURLs.length > 0 && (!body.ignoreInvalidURLs || urls.length === 0)) {
          throw new ApiError(400, 'invalid-options', `urls: ${invalidURLs[0]} is not an http or https URL`);
        }
        const run = await ingestList(backend, urls, { ...pageOptionsOf(body), ...pace(backend, body) });
        return { ...started(run, context), invalidURLs };
      },
    }),
    route({
      method: 'post',
      path: '/v2/crawl',
      summary: 'Start an ingest of a site',
      body: crawlBody,
      returns,
      async handle({ body, context }) {
        const options = allowed(backend, { ...crawlOptionsOf(body), ...pace(backend, body) });
        // Sitemaps are read unasked here, and one that is missing would count against this run and each refresh.
        options.sitemap &&= !(await lacksSitemap(backend, body.url, options));
        return started(await crawlSite(backend, body.url, options), context);
      },
    }),
    route({
      method: 'post',
      path: '/v2/map',
      summary: "A site's URLs, from its sitemaps and its first page",
      body: mapBody,
      returns,
      async handle({ body: { url, search = '', sitemap, limit, ignoreQueryParameters, timeout = MAP_TIMEOUT_MS } }) {
        const words = search.toLowerCase().split(/\s+/);
        const isWanted = (link: string): boolean =>
          !(ignoreQueryParameters && link.includes('?')) && words.every((word) => link.toLowerCase().includes(word));
        const signal = AbortSignal.timeout(timeout);
        const links = await mapSite(backend, url, { sitemap, limit, isWanted, signal }).catch((error: unknown) => {
          if (!signal.aborted) throw error;
        });
        if (!links || signal.aborted)
          throw new ApiError(408, 'timeout', `the site was not mapped within ${timeout} ms`);
        return { success: true, links: links.map((link) => ({ url: link })) };
      },
    }),
    ...jobRoutes(backend, '/v2/crawl'),
    ...jobRoutes(backend, '/v2/batch/scrape'),
  ];
}
