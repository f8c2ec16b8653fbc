/** A run, as Firecrawl's SDKs know a crawl or a batch. */
import type { Metadata } from '@pagemill/core';
import { type OutcomeRecord, pageOfOutcomes, type RunSummary, readAhead } from '@pagemill/corpus';
import { type Backend, openCorpus, type QueuedRun } from '@pagemill/use-cases';

const DOCUMENTS_PER_PAGE = 100;
const MAX_ERRORS = 10_000;

export function metadataOf(metadata: Metadata, sourceURL: string, statusCode = 200): object {
  const { title, description, language, author, sitename, image, icon, date, modified, url } = metadata;
  const named = { ogSiteName: sitename, ogImage: image, favicon: icon, publishedTime: date, modifiedTime: modified };
  return { title, description, language, author, ...named, sourceURL, url, statusCode };
}

export function stateOf(run: RunSummary | QueuedRun): 'scraping' | 'completed' | 'cancelled' | 'failed' {
  if (run.state === 'queued' || run.state === 'running') return 'scraping';
  if (run.stopped) return run.stopped === 'cancelled' ? 'cancelled' : 'failed';
  return 'completed';
}

const isStored = ({ outcome }: OutcomeRecord): boolean =>
  outcome === 'added' || outcome === 'changed' || outcome === 'unchanged';

/** A batch owes each of its URLs a document, also where two of them are one page. `address` is this request's. */
export async function jobStatus(backend: Backend, id: string, address: URL, isBatch: boolean): Promise<object> {
  // Read first, so that a job that is called complete has all its documents.
  const run = await backend.status(id);
  const status = { success: true, status: stateOf(run), creditsUsed: 0 };
  if (run.state === 'queued') return { ...status, total: 0, completed: 0, next: null, data: [] };

  const page = { cursor: address.searchParams.get('cursor') ?? undefined, limit: DOCUMENTS_PER_PAGE };
  const hasDocument = (record: OutcomeRecord): boolean =>
    isStored(record) || (isBatch && record.reason === 'duplicate');
  const { items, next } = await pageOfOutcomes(backend.store, id, page, hasDocument);
  const corpus = await openCorpus(backend.store);
  const data: object[] = [];
  const read = async ({ url, document }: OutcomeRecord): Promise<object | undefined> => {
    const stored = await corpus.read(document ?? url);
    return stored && { markdown: stored.markdown, metadata: metadataOf(stored.metadata, url) };
  };
  for await (const document of readAhead(items, read)) if (document) data.push(document);
  const completed = run.added + run.changed + run.unchanged + (isBatch ? (run.skips.duplicate ?? 0) : 0);
  const total = run.state === 'complete' ? completed : run.total;
  return { ...status, total, completed, next: next ? new URL(`?cursor=${next}`, address).href : null, data };
}

export async function jobErrors(backend: Backend, id: string): Promise<object> {
  await backend.status(id);
  const gaveNothing = (record: OutcomeRecord): boolean =>
    record.outcome === 'failed' ||
    record.outcome === 'removed' ||
    ['robots', 'noindex', 'unsupported-content'].includes(record.reason ?? '');
  const { items } = await pageOfOutcomes(backend.store, id, { limit: MAX_ERRORS }, gaveNothing);
  return {
    errors: items
      .filter(({ reason }) => reason !== 'robots')
      .map(({ url, reason, message, at }) => ({ id: url, timestamp: at, url, code: reason, error: message ?? reason })),
    robotsBlocked: items.filter(({ reason }) => reason === 'robots').map(({ url }) => url),
  };
}
