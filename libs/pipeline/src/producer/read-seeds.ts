import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import type { SourceOptions } from '@pagemill/core';
import { openS3Object } from '@pagemill/corpus';
import type { Fetcher, Robots } from '@pagemill/fetch';
import { shortcutFor } from '@pagemill/page';
import {
  createPathFilter,
  hostOf,
  hostWithoutWww,
  isWebUrl,
  normalizeUrl,
  type OpenedSource,
  readSource,
} from '@pagemill/sources';
import { RunError } from '../errors.js';
import type { PipelineQueue, RunSource, Seeds } from '../messages.js';
import { pageOptionsFor } from '../options.js';
import { pacer, requestOptions } from '../request-options.js';
import type { Asker, RobotsCache } from '../robots-cache.js';
import { loginOf, type Secrets } from '../secrets.js';

/** A URL that plainly names a list is neither a crawl's first page nor a site to find sitemaps for. */
const LIST_PATH = /\.(xml|gz|txt|csv|tsv|jsonl?|rss|atom)$/i;

export interface ReadingTools {
  queue: PipelineQueue;
  fetcher: Fetcher;
  robots: RobotsCache;
  asker: Asker;
  secrets: Secrets;
  /** Stands in for standard input. */
  input?: string;
  signal?: AbortSignal;
}

type PacedRequest = ReturnType<typeof requestOptions> & { waitForTurn: ReturnType<typeof pacer> };
/** `unopened` is a source's own URL, where it could not be read. */
type SourceSeeds = Omit<Seeds, 'source'> & { unopened?: string };

export function unreadable(error: unknown): SourceSeeds {
  return { urls: [], problems: [{ message: (error as Error).message, partial: true }] };
}

/** Reads sources into batches of normalised URLs. */
export class SeedReader {
  readonly #logins = new Map<string, string>();

  constructor(private readonly tools: ReadingTools) {}

  /** Whether the source `-` is a text, which can be read twice. */
  get hasInput(): boolean {
    return this.tools.input !== undefined;
  }

  async *read({ location, options }: RunSource): AsyncIterable<SourceSeeds> {
    if (!isWebUrl(location) || options.meta?.length || LIST_PATH.test(new URL(location).pathname))
      return yield* this.#readList(location, options);
    if (options.crawl) yield { urls: [location] };
    if (options.sitemap) yield* this.#readSitemaps(location, options);
    else if (!options.crawl) yield* this.#readPageOrList(location, options);
  }

  async *#readPageOrList(url: string, options: SourceOptions): AsyncIterable<SourceSeeds> {
    const obeys = !pageOptionsFor(options, hostOf(url)).ignoreRobots;
    const robots = obeys && !shortcutFor(url) ? await this.#robots(url, options) : undefined;
    // What robots.txt forbids is not even opened: as a page, it gets its outcome from a worker.
    if (shortcutFor(url) || robots?.allows(url) === false) return yield { urls: [url], page: true };
    try {
      yield* this.#readList(url, options);
    } catch (error) {
      // There is no telling what it would have been, so it may yet be a page, and no list was read whole.
      yield { ...unreadable(error), unopened: url };
    }
  }

  async *#readSitemaps(root: string, options: SourceOptions): AsyncIterable<SourceSeeds> {
    const named = (await this.#robots(root, options))?.sitemaps.filter(isWebUrl) ?? [];
    for (const sitemap of named.length > 0 ? named : [new URL('/sitemap.xml', root).href]) {
      try {
        for await (const seeds of this.#readList(sitemap, { ...options, crawl: false })) {
          if (seeds.page) throw new Error(`${sitemap} is a page, not a sitemap`);
          // For a crawl they are links like any other, and so stay on its site.
          yield options.crawl
            ? { ...seeds, depth: 1, urls: seeds.urls.filter((url) => hostWithoutWww(url) === hostWithoutWww(root)) }
            : seeds;
        }
      } catch (error) {
        yield unreadable(error);
      }
    }
  }

  async *#readList(location: string, options: SourceOptions): AsyncIterable<SourceSeeds> {
    const admits = createPathFilter(options);
    const open = (target: string): Promise<OpenedSource> => this.#open(target, location, options);
    for await (const batch of readSource(location, { open, column: options.column, meta: options.meta })) {
      const { page } = batch;
      const seeds: SourceSeeds = { urls: [], page };
      const problems = batch.problems.map(({ kind, message }) => ({ message, partial: kind === 'unreadable' }));
      const meta: Seeds['meta'] = [];
      if (batch.meta) seeds.meta = meta;
      for (const [at, given] of batch.urls.entries()) {
        const url = normalizeUrl(given);
        // A crawl's first URLs are exempt from its globs.
        if (!options.crawl && !page && !admits(url)) continue;
        const login = loginOf(given);
        const host = login ? hostOf(url) : '';
        if (login && (this.#logins.get(host) ?? login) !== login) {
          problems.push({
            message: `${url} has a second password for ${host}, and a host has one login`,
            partial: true,
          });
          continue;
        }
        if (login) {
          this.#logins.set(host, login);
          seeds.logins = { ...seeds.logins, [host]: login };
        }
        seeds.urls.push(url);
        if (batch.meta) meta.push(batch.meta[at] ?? null);
      }
      yield problems.length > 0 ? { ...seeds, problems } : seeds;
    }
  }

  async #open(target: string, location: string, options: SourceOptions): Promise<OpenedSource> {
    if (isWebUrl(target)) {
      const request = this.#request(options, target, isWebUrl(location) ? location : target);
      await request.waitForTurn(target);
      return this.tools.fetcher.open(target, { ...request, maxBytes: undefined });
    }
    if (target !== location) throw new RunError('unreadable-source', 'a list may only name http and https URLs');
    if (target === '-')
      return { body: this.hasInput ? Readable.from(Buffer.from(this.tools.input ?? '')) : process.stdin };
    return { body: target.startsWith('s3://') ? await openS3Object(target) : createReadStream(target) };
  }

  #request(options: SourceOptions, url: string, requested: string): PacedRequest {
    const { queue, secrets, signal } = this.tools;
    return { ...requestOptions(options, secrets, url, requested), signal, waitForTurn: pacer(queue, options, signal) };
  }

  async #robots(url: string, options: SourceOptions): Promise<Robots | undefined> {
    const { robots, asker } = this.tools;
    const { origin } = new URL(url);
    const request = this.#request(options, url, url);
    const known = await robots.find(origin, request.userAgent, asker);
    if (known) return known;
    await request.waitForTurn(url);
    const fetched = await robots.fetch(origin, request, asker);
    return 'kind' in fetched ? undefined : fetched;
  }
}
