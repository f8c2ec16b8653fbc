import { isReason, OptionError, parseHost, REASONS } from '@pagemill/core';
import {
  isUnfinished,
  listRuns,
  readRunLog,
  readRunSettings,
  readRunSummary,
  readSourceUrls,
  type Store,
} from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { RunError } from '../errors.js';
import type { RunSettings, RunSource, Seeds } from '../messages.js';
import { coversHost } from '../options.js';
import type { RetryRequest } from './requests.js';

const URLS_PER_MESSAGE = 1000;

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
async function failuresOf(store: Store, runs: string[]): Promise<Map<string, { reason?: string; source?: string }>> {
  const failures = new Map<string, { reason?: string; source?: string }>();
  for (const run of runs) {
    for await (const records of readRunLog(store, run)) {
      for (const record of records) {
        // A retry that ends early has not cured what it never reached.
        if (
          record.type !== 'outcome' ||
          (record.reason && isReason(record.reason) && REASONS[record.reason].neverAsked)
        )
          continue;
        if (record.outcome === 'failed')
          failures.set(record.url, { ...failures.get(record.url), reason: record.reason });
        else failures.delete(record.url);
      }
    }
    const settings = await readRunSettings<RunSettings>(store, run);
    for await (const records of readRunLog(store, run)) {
      for (const record of records) {
        if (record.type !== 'found') continue;
        for (const failure of record.urls.flatMap((url) => failures.get(url) ?? [])) {
          failure.source ??= settings?.sources[record.source].name;
        }
      }
    }
  }
  return failures;
}

async function failedUrls(store: Store, request: RetryRequest): Promise<{ url: string; source: string }[]> {
  if (request.run) await requireRun(store, request.run);
  if (request.reason !== undefined && !isReason(request.reason)) {
    throw new OptionError(`no reason is named ${request.reason}; the corpus's status lists those of its failures`);
  }
  const host = request.host && parseHost(request.host);
  const failures = await failuresOf(store, request.run ? [request.run] : await lastRuns(store));
  return [...failures].flatMap(([url, { reason, source }]) => {
    const isWanted = (!request.reason || reason === request.reason) && (!host || coversHost(host, hostOf(url)));
    return isWanted && source ? { url, source } : [];
  });
}

export async function requireRun(store: Store, run: string): Promise<void> {
  if ((await listRuns(store)).includes(run)) return;
  throw new RunError('nothing-to-do', `there is no run ${run}; the corpus's status lists the runs`);
}

export async function failuresToRetry(
  store: Store,
  request: RetryRequest,
  recorded: RunSource[],
): Promise<{ sources: RunSource[]; seeds: Seeds[] }> {
  const wanted = new Map<string, string[]>();
  for (const { url, source } of request.refetch ?? (await failedUrls(store, request))) {
    if (!wanted.get(source)?.push(url)) wanted.set(source, [url]);
  }
  const sources = recorded.filter(({ name }) => wanted.has(name));
  const seeds: Seeds[] = [];
  for (const [source, { name, options }] of sources.entries()) {
    const depths = options.crawl ? await readSourceUrls(store, name) : undefined;
    const open = new Map<number | undefined, Seeds>();
    for (const url of wanted.get(name) ?? []) {
      const depth = depths && (depths.get(url) ?? 1);
      if ((open.get(depth)?.urls.length ?? URLS_PER_MESSAGE) >= URLS_PER_MESSAGE) {
        open.set(depth, { source, urls: [], depth, recorded: true });
        seeds.push(open.get(depth) as Seeds);
      }
      open.get(depth)?.urls.push(url);
    }
  }
  return { sources, seeds };
}
