import { createHash } from 'node:crypto';
import { isReason, OptionError, parseHost, wasNeverAsked } from '@pagemill/core';
import {
  isUnfinished,
  listRuns,
  readListing,
  readRunLog,
  readRunSettings,
  readRunSummary,
  type Store,
} from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { type OrderedTable, Scratch } from '@pagemill/tables';
import { RunError } from '../errors.js';
import type { RunSettings, RunSource, Seeds } from '../messages.js';
import { coversHost } from '../options.js';
import type { RetryRequest } from './requests.js';

const URLS_PER_MESSAGE = 1000;

interface Failure {
  reason?: string;
  source?: string;
}

/** The last ingest or refresh, and the retries since. An unfinished retry is left out, so running it again resumes it. */
async function lastRuns(store: Store): Promise<string[]> {
  const runs: string[] = [];
  for (const run of (await listRuns(store)).reverse()) {
    const summary = await readRunSummary(store, run);
    if (summary?.kind === 'ingest' || summary?.kind === 'refresh') return [run, ...runs];
    if (summary?.kind === 'retry' && !isUnfinished(summary)) runs.unshift(run);
  }
  throw new RunError('nothing-to-do', `${store.location} has no run to retry`);
}

/** The URLs whose latest outcome in `runs` is a failure, each with its reason and the name of its source. */
async function failuresOf(store: Store, runs: string[], scratch: Scratch): Promise<OrderedTable<Failure>> {
  const failures = scratch.orderedTable<Failure>();
  for (const run of runs) {
    for await (const records of readRunLog(store, run)) {
      for (const record of records) {
        // A retry that ends early has not cured what it never reached.
        if (record.type !== 'outcome' || wasNeverAsked(record.reason)) continue;
        if (record.outcome === 'failed')
          failures.set(record.url, { ...failures.get(record.url), reason: record.reason });
        else failures.delete(record.url);
      }
    }
    const settings = await readRunSettings<RunSettings>(store, run);
    for await (const records of readRunLog(store, run)) {
      for (const record of records) {
        if (record.type !== 'found') continue;
        for (const url of record.urls) {
          const failure = failures.get(url);
          if (failure && !failure.source)
            failures.set(url, { ...failure, source: settings?.sources[record.source].name });
        }
      }
    }
  }
  return failures;
}

async function* failedUrls(
  store: Store,
  request: RetryRequest,
  scratch: Scratch,
): AsyncGenerator<{ url: string; source: string }> {
  if (request.run) await requireRun(store, request.run);
  if (request.reason !== undefined && !isReason(request.reason)) {
    throw new OptionError(`no reason is named ${request.reason}; the corpus's status lists those of its failures`);
  }
  const host = request.host && parseHost(request.host);
  const failures = await failuresOf(store, request.run ? [request.run] : await lastRuns(store), scratch);
  for (const [url, { reason, source }] of failures) {
    const isWanted = (!request.reason || reason === request.reason) && (!host || coversHost(host, hostOf(url)));
    if (isWanted && source) yield { url, source };
  }
}

export async function requireRun(store: Store, run: string): Promise<void> {
  if ((await listRuns(store)).includes(run)) return;
  throw new RunError('nothing-to-do', `there is no run ${run}; the corpus's status lists the runs`);
}

export async function failuresToRetry(
  store: Store,
  request: RetryRequest,
  recorded: RunSource[],
): Promise<{ sources: RunSource[]; seeds: Iterable<Seeds>; seedsDigest: string }> {
  const scratch = new Scratch();
  /** By source, each URL with its depth if that source is a crawl. */
  const wanted = new Map<string, OrderedTable<number>>();
  const digest = createHash('sha256');
  for await (const { url, source } of request.refetch ?? failedUrls(store, request, scratch)) {
    const urls = wanted.get(source) ?? scratch.orderedTable();
    wanted.set(source, urls);
    urls.set(url, 1);
    digest.update(`${url}\n`);
  }
  const sources = recorded.filter(({ name }) => wanted.has(name));
  for (const { name, options } of sources) {
    const urls = wanted.get(name);
    for await (const part of options.crawl ? readListing(store, name) : [])
      for (const [url, depth] of part) if (urls?.has(url)) urls.set(url, depth);
  }
  function* seeds(): Generator<Seeds> {
    for (const [source, { name, options }] of sources.entries()) {
      const open = new Map<number | undefined, Seeds>();
      for (const [url, found] of wanted.get(name) ?? []) {
        const depth = options.crawl ? found : undefined;
        const batch = open.get(depth) ?? { source, urls: [], depth, recorded: true };
        open.set(depth, batch);
        if (batch.urls.push(url) < URLS_PER_MESSAGE) continue;
        open.delete(depth);
        yield batch;
      }
      yield* open.values();
    }
    scratch.close();
  }
  return { sources, seeds: seeds(), seedsDigest: digest.digest('hex') };
}
