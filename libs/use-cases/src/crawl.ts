import { defaultsFor, OptionError, type OptionsFor } from '@pagemill/core';
import { memoryStore } from '@pagemill/corpus';
import { type CommittedBatch, identityOf, type Result, runEmbedded } from '@pagemill/pipeline';
import { normalizeUrl, parseUrl } from '@pagemill/sources';
import { refuseUnknown, requestOf } from './request.js';

export interface CrawlOptions extends OptionsFor<'crawl'> {
  /** Stops the crawl, which then resolves to the pages so far. */
  signal?: AbortSignal;
  /** Told of each answer as it arrives. */
  onVisit?(visit: { url: string; answer: string; reason?: string }): void;
}

export interface CrawledPage {
  title: string;
  url: string;
  pathname: string;
  /** Markdown, without frontmatter. */
  content: string;
  metadata: { extractor: string; requested_url: string; content_type: string; redirected: boolean };
}

export interface CrawlFailure {
  requestedUrl: string;
  error: { code: string; message: string };
}

export interface CrawlResult {
  /** In the order of their discovery. */
  pages: CrawledPage[];
  failures: CrawlFailure[];
  /** Left out on purpose: by robots.txt or `noindex`, as duplicates, or for their type. */
  skipped: CrawlFailure[];
  /** Pages and failures. */
  totalRequested: number;
  allSucceeded: boolean;
  anySucceeded: boolean;
  /** Sitemaps that could not be read, and a limit that was reached. */
  problems: string[];
}

const DISPLACED = { code: 'duplicate', message: 'the same text as another page' };

/** Breadth first along the links, which is the order of discovery with the network's timing taken out. */
function discoveryOrder(root: string, results: ReadonlyMap<string, Result>, urls: string[]): string[] {
  const order = new Set([root]);
  const byDocument = new Map([...results.values()].map((result) => [identityOf(result.job), result.job.url]));
  for (const url of order) for (const link of results.get(url)?.links ?? []) order.add(byDocument.get(link) ?? link);
  for (const url of urls) order.add(url);
  return [...order];
}

function pageOf({ job, answer }: Result): CrawledPage[] {
  if (answer.kind !== 'page') return [];
  const url = identityOf(job);
  const { markdown, metadata, extractor, contentType } = answer;
  return [
    {
      title: metadata.title ?? '',
      url,
      pathname: new URL(url).pathname,
      content: markdown,
      metadata: { extractor, requested_url: job.url, content_type: contentType, redirected: job.hop !== undefined },
    },
  ];
}

/** Crawls one site into memory, through the same pipeline as a corpus. */
export async function crawl(url: string, options: CrawlOptions = {}): Promise<CrawlResult> {
  const { signal, onVisit, ...given } = options;
  refuseUnknown(given);
  const defaults = defaultsFor('crawl');
  const { limit = defaults.limit, concurrency = defaults.concurrency, hostRate = defaults.hostRate } = given;
  const root = parseUrl(url);
  if (!root) throw new OptionError('a crawl starts at an http or https URL');
  const results = new Map<string, Result>();
  const outcomes = new Map<string, CommittedBatch['outcomes'][number]['record']>();
  const stored = new Set<string>();
  const { problems } = await runEmbedded(
    requestOf('ingest', { ...given, sources: [root], crawl: true, limit, hostConcurrency: concurrency, hostRate }),
    memoryStore(),
    {
      ...given,
      signal,
      concurrency,
      onResult({ url, kind, reason, result }): void {
        if (kind !== 'redirect') results.set(url, result);
        onVisit?.({ url: identityOf(result.job), answer: kind, reason });
      },
      onCommit(batch: CommittedBatch): void {
        for (const { record } of batch.outcomes) outcomes.set(record.url, record);
        for (const { change, url } of batch.changes) stored[change === 'removed' ? 'delete' : 'add'](url);
      },
    },
  );

  const ordered = discoveryOrder(normalizeUrl(root), results, [...outcomes.keys()]).flatMap(
    (each) => outcomes.get(each) ?? [],
  );
  // A page that was added may have given its document up to a copy with a better URL.
  const pageAt = (url: string): CrawledPage[] => {
    const result = results.get(url);
    return result && stored.has(identityOf(result.job)) ? pageOf(result) : [];
  };
  const refusals = (...kinds: string[]): CrawlFailure[] =>
    ordered
      .filter(({ url, outcome }) => kinds.includes(outcome) && pageAt(url).length === 0)
      .map(({ url, outcome, reason = '', message = '' }) => ({
        requestedUrl: url,
        error: outcome === 'added' ? DISPLACED : { code: reason, message },
      }));
  const pages = ordered.flatMap(({ url }) => pageAt(url));
  const failures = refusals('failed');
  return {
    pages,
    failures,
    skipped: refusals('skipped', 'added'),
    totalRequested: pages.length + failures.length,
    allSucceeded: pages.length > 0 && failures.length === 0,
    anySucceeded: pages.length > 0,
    problems,
  };
}
