import { createHash } from 'node:crypto';
import { ApiError } from '@pagemill/api';
import { type Options, pickOptions, rowsIn } from '@pagemill/core';
import type { RunRequest } from '@pagemill/pipeline';
import { normalizeUrl } from '@pagemill/sources';
import { type Backend, type QueuedRun, requestOf } from '@pagemill/use-cases';
import { MAX_LIST_URLS, MAX_OPEN_RUNS } from './limits.js';
import { allowed } from './remote-options.js';

async function startRun(backend: Backend, request: RunRequest): Promise<QueuedRun> {
  const started = await backend.start(request, MAX_OPEN_RUNS);
  if (!started) throw new ApiError(429, 'too-many-runs', `${MAX_OPEN_RUNS} runs are open already`);
  return started;
}

/** A source has one set of options, so callers who give it no name share one only where their options are the same. */
function digestOf({ headers = {}, ...options }: Options): string {
  const traits = JSON.stringify([pickOptions(options, rowsIn('source', 'host')), Object.keys(headers)]);
  return createHash('sha256').update(traits).digest('hex').slice(0, 8);
}

/** The corpus keeps no header's value, so those of the server's `sites` are given again. */
export function revisit(backend: Backend, kind: 'refresh' | 'retry', options: Options): Promise<QueuedRun> {
  return startRun(backend, requestOf(kind, { ...allowed(backend, options), sites: backend.parts.defaults.sites }));
}

/** `sources` are web URLs. */
export function ingestSources(backend: Backend, sources: string[], options: Options): Promise<QueuedRun> {
  return startRun(backend, requestOf('ingest', { ...backend.withDefaults(allowed(backend, options)), sources }));
}

/** For callers who know nothing of sources, and so must not replace the options of one that is there. */
export function crawlSite(backend: Backend, url: string, options: Options): Promise<QueuedRun> {
  return ingestSources(backend, [url], {
    ...options,
    crawl: true,
    name: `${normalizeUrl(url)} (${digestOf(options)})`,
  });
}

export function ingestList(backend: Backend, list: string | string[], options: Options): Promise<QueuedRun> {
  if (Array.isArray(list) && list.length > MAX_LIST_URLS) {
    throw new ApiError(413, 'too-large', `a list may have ${MAX_LIST_URLS.toLocaleString('en-US')} URLs`);
  }
  const merged = backend.withDefaults(allowed(backend, options));
  const request = requestOf('ingest', { ...merged, sources: ['-'] });
  const name = merged.name ?? `list-${digestOf(options)}`;
  if (merged.prune && !merged.name) throw new ApiError(400, 'invalid-options', '`prune` needs the `name` of the list');
  const input = Array.isArray(list) ? list.map((url) => JSON.stringify({ url })).join('\n') : list;
  return startRun(backend, { ...request, name, input });
}
