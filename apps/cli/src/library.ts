import type { Options, OptionsFor } from '@pagemill/core';
import type { Corpus, RunSummary } from '@pagemill/corpus';
import type { RunRequest } from '@pagemill/pipeline';
import type { CrawlOptions, CrawlResult, RunContext } from '@pagemill/use-cases';

type Context = Omit<RunContext, 'attach'>;

export type IngestOptions = OptionsFor<'ingest'> & Context;
export type RefreshOptions = OptionsFor<'refresh'> & Context;
export type RetryOptions = OptionsFor<'retry'> & Context;
export type RemoveOptions = OptionsFor<'remove'> & Context;
export type UndoOptions = Context;

/** Loaded by the first call that needs them, so a program that only extracts never pays for the pipeline. */
const useCases = () => import('@pagemill/use-cases');

async function start(kind: RunRequest['kind'], given: Options & Context): Promise<RunSummary> {
  const { refuseUnknown, requestOf, run } = await useCases();
  const { to, redis, dryRun, signal, onProgress, onProblem, onChange, onTrouble, onIndexing, ...options } = given;
  refuseUnknown(options);
  return run(requestOf(kind, options), given);
}

/** Turns sources (URLs of pages, sitemaps or feeds; files; `s3://` objects) into a corpus. */
export function ingest(sources: string | string[], options: IngestOptions = {}): Promise<RunSummary> {
  return start('ingest', { ...options, sources: [sources].flat() });
}

/** Revisits every URL of a corpus's sources, and reads its sitemaps, feeds and sites again. */
export function refresh(options: RefreshOptions = {}): Promise<RunSummary> {
  return start('refresh', options);
}

/** Tries a run's failures again. */
export function retry(options: RetryOptions = {}): Promise<RunSummary> {
  return start('retry', options);
}

/** Deletes documents, tells the change feed, and keeps later runs from bringing them back. */
export function remove(options: RemoveOptions): Promise<RunSummary> {
  return start('remove', options);
}

/** Puts back what a run changed or removed, and takes out what it added. What has changed since is left alone. */
export function undo(run: string, options: UndoOptions = {}): Promise<RunSummary> {
  return start('undo', { ...options, run });
}

/** Crawls one site into memory. */
export async function crawl(url: string | URL, options?: CrawlOptions): Promise<CrawlResult> {
  return (await useCases()).crawl(`${url}`, options);
}

/** Opens a folder or `s3://bucket/prefix` for reading. */
export async function openCorpus(location?: string): Promise<Corpus> {
  return (await useCases()).openCorpus(location);
}
